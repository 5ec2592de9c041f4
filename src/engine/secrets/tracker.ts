/**
 * Knows whether the expression that is running has read a secret. A value is masked for where it came from, never for
 * what it looks like, so everything that hands an expression a secret says so here.
 */
export class SecretTracker {
  private sawSecret = false;
  private masksAll = false;
  private readonly beforeMaskedParts: boolean[] = [];

  /** Records that the running expression has read a value. */
  noteRead(isSecret: boolean): void {
    this.sawSecret ||= isSecret;
  }

  get hasSeenSecret(): boolean {
    return this.sawSecret;
  }

  /**
   * Starts an expression with a clean record. Reading a node may run that node's expressions in the middle of another, so
   * this returns the record of the outer expression, for `leaveExpression`.
   */
  enterExpression(): boolean {
    const outer = this.sawSecret;
    this.sawSecret = false;
    return outer;
  }

  leaveExpression(outer: boolean): void {
    this.sawSecret = outer;
  }

  /** Starts a part of an expression that is replaced by a mask if it is secret, such as a condition's message. */
  enterMaskedPart(): void {
    this.beforeMaskedParts.push(this.sawSecret);
  }

  /** Tells whether the part must be masked. Once it is, its secret does not make the rest of the expression secret. */
  leaveMaskedPart(): boolean {
    const isSecret = this.sawSecret;
    this.sawSecret = this.beforeMaskedParts.pop() ?? isSecret;
    return isSecret || this.masksAll;
  }

  /** Runs `work` with every part masked that can be, whatever it reads. */
  whileMaskingAll<T>(work: () => T): T {
    this.masksAll = true;
    try {
      return work();
    } finally {
      this.masksAll = false;
    }
  }
}
