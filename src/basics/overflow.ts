/**
 * V8 gives these errors no code, so only the start of the message tells them from a RangeError that is a bug of ours. They
 * are not regular expressions, because compiling one on a stack that is nearly full throws a SyntaxError.
 */
const OVERFLOWS = [
  "Maximum call stack size exceeded",
  "Invalid string length",
  "Maximum BigInt size exceeded",
  "Map maximum size exceeded",
  "Set maximum size exceeded",
];

/** Whether an error says that the stack is full, or that a value is larger than the engine can hold. */
export function isOverflow(error: unknown): boolean {
  const { name, message = "", code } = (error ?? {}) as NodeJS.ErrnoException;
  if (code === "ERR_STRING_TOO_LONG") return true;
  return name === "RangeError" && OVERFLOWS.some((overflow) => message.startsWith(overflow));
}
