import { approximateQuantity, parseGoDuration } from "#kube";

test.each([
  ["terms add up", "1h2m0.5s", 3_720_500_000_000n],
  ["zero needs no unit", "0", 0n],
  ["any other count needs one", "5", undefined],
  ["a sign covers all terms", "-1m30s", -90_000_000_000n],
  ["digits may stand on either side of the point", ".5ms1.us", 501_000n],
  ["both letters for micro are known", "1\u00b5s1\u03bcs", 2000n],
  ["there are no days", "1d", undefined],
  ["empty text is not zero", "", undefined],
  ["the longest fills 64 bits", "9223372036854775807ns", 2n ** 63n - 1n],
  ["a longer one is refused", "9223372036854775808ns", undefined],
])("a Go duration: %s", (_, text, nanos) => {
  expect(parseGoDuration(text)).toBe(nanos);
});

test.each([
  ["a decimal suffix is a power of 1000", "500m", 0.5],
  ["a binary suffix is a power of 1024", "1.5Ki", 1536],
  ["an exponent may be written out", "-2e3", -2000],
  ["E alone is a suffix", "1E", 1e18],
  ["kilo is in lower case", "1K", NaN],
  ["an exponent takes no suffix", "1e3Mi", NaN],
  ["empty text is not zero", "", NaN],
  ["a huge exponent takes no time", "1e2000000000", Infinity],
])("a quantity: %s", (_, text, value) => {
  expect(approximateQuantity(text)).toBe(value);
});
