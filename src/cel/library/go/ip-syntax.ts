/** IP addresses as Go's `net/netip` reads and prints them: no leading zeros, no short or hexadecimal IPv4 forms. */

export interface Address {
  readonly width: 32 | 128;
  readonly bits: bigint;
}

const LONGEST = "0000:0000:0000:0000:0000:0000:255.255.255.255".length;

export function parseAddress(text: string): Address | undefined {
  if (text.length > LONGEST) return undefined;
  const width = text.includes(":") ? 128 : 32;
  const hex = width === 128 ? ipv6Hex(text) : ipv4Hex(text);
  return hex === undefined ? undefined : { width, bits: BigInt(`0x${hex}`) };
}

function ipv4Hex(text: string): string | undefined {
  const octets = text.split(".");
  const isOctet = (octet: string): boolean => /^(?:0|[1-9]\d*)$/.test(octet) && Number(octet) < 256;
  if (octets.length !== 4 || !octets.every(isOctet)) return undefined;
  return octets.map((octet) => Number(octet).toString(16).padStart(2, "0")).join("");
}

function ipv6Hex(text: string): string | undefined {
  const lastGroup = text.lastIndexOf(":") + 1;
  const embedded = ipv4Hex(text.slice(lastGroup));
  const plain = embedded ? `${text.slice(0, lastGroup)}${embedded.slice(0, 4)}:${embedded.slice(4)}` : text;
  const halves = plain.split("::").map((half) => (half === "" ? [] : half.split(":")));
  if (halves.length > 2 || !halves.flat().every((group) => /^[\da-fA-F]{1,4}$/.test(group))) return undefined;
  const [head = "", tail] = halves.map((groups) => groups.map((group) => group.padStart(4, "0")).join(""));
  if (tail === undefined) return head.length === 32 ? head : undefined;
  return head.length + tail.length < 32 ? head + tail.padStart(32 - head.length, "0") : undefined;
}

/** The canonical form of RFC 5952. */
export function formatAddress({ width, bits }: Address): string {
  if (width === 32) return [24n, 16n, 8n, 0n].map((shift) => (bits >> shift) & 0xffn).join(".");
  const groups = Array.from({ length: 8 }, (_, index) => ((bits >> BigInt(112 - 16 * index)) & 0xffffn).toString(16));
  const text = groups.join(":");
  const zeros = (text.match(/\b0(?::0)+\b/g) ?? []).reduce((best, run) => (run.length > best.length ? run : best), "");
  return zeros === "" ? text : `:${text}:`.replace(`:${zeros}:`, "::").replace(/^:(?!:)|(?<!:):$/g, "");
}
