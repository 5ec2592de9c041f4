/** The wire has only doubles, so whether a number is an integer is told by its value. */
export function isInt64(value: number): boolean {
  return Number.isInteger(value) && Math.abs(value) < 2 ** 63;
}
