/** Crossplane sends every number as a double, so only its value can tell whether it is an integer. */
export function isInt64(value: number): boolean {
  return Number.isInteger(value) && Math.abs(value) < 2 ** 63;
}
