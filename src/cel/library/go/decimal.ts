/** Finite doubles in decimal, as Go prints them. `toFixed` and `toExponential` round a tie up, and Go to even. */

/** The shortest digits that read back as the same double, never with an exponent. */
export function plainDecimal(value: number): string {
  const [mantissa = "", exponent] = Math.abs(value).toExponential().split("e");
  const digits = mantissa.replace(".", "");
  const point = Number(exponent) + 1;
  if (point >= digits.length) return signOf(value) + digits.padEnd(point, "0");
  return signOf(value) + withPoint(digits, digits.length - point);
}

export function fixedDecimal(value: number, precision: number): string {
  return signOf(value) + withPoint(roundScaled(value, precision), precision);
}

export function scientificDecimal(value: number, precision: number): string {
  let exponent = Number(value.toExponential(100).split("e")[1]);
  let digits = roundScaled(value, precision - exponent);
  if (digits.length > precision + 1) {
    digits = digits.slice(0, -1);
    exponent += 1;
  }
  const power = (exponent < 0 ? "-" : "+") + String(Math.abs(exponent)).padStart(2, "0");
  return `${signOf(value)}${withPoint(digits, precision)}e${power}`;
}

function signOf(value: number): string {
  return value < 0 || Object.is(value, -0) ? "-" : "";
}

function withPoint(digits: string, places: number): string {
  if (places === 0) return digits;
  const padded = digits.padStart(places + 1, "0");
  return `${padded.slice(0, -places)}.${padded.slice(-places)}`;
}

/** The digits of |value| × 10^power, worked out exactly and rounded half to even. */
function roundScaled(value: number, power: number): string {
  let whole = Math.abs(value);
  let doublings = 0;
  for (; !Number.isInteger(whole); doublings += 32) whole *= 2 ** 32;
  const numerator = BigInt(whole) * 10n ** BigInt(Math.max(power, 0));
  const denominator = (10n ** BigInt(Math.max(-power, 0))) << BigInt(doublings);
  const quotient = numerator / denominator;
  const excess = (numerator % denominator) * 2n - denominator;
  return String(excess > 0n || (excess === 0n && quotient % 2n === 1n) ? quotient + 1n : quotient);
}
