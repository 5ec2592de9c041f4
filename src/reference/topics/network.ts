import { fn, method, on, onlyHere, type Tables } from "../entry";

/** Functions of URLs, IP addresses and ranges. */
export const NETWORK: Tables = {
  urls: [
    fn(
      "url(s)",
      "Reads an absolute URL, or a path from `/`.",
      'url("https://example.org/a").getHost()',
      '"example.org"',
    ),
    fn(
      "isURL(s)",
      "Whether the text is an absolute URL, or a path from `/`.",
      '[isURL("https://example.org"), isURL("example.org")]',
      "[true, false]",
    ),
    method("u.getScheme()", "The URL's scheme.", 'url("https://example.org").getScheme()', '"https"'),
    method("u.getHost()", "The URL's host, with the port.", 'url("https://[::1]:8443/").getHost()', '"[::1]:8443"'),
    method(
      "u.getHostname()",
      "The URL's host, without port or brackets.",
      'url("https://[::1]:8443/").getHostname()',
      '"::1"',
    ),
    method(
      "u.getPort()",
      'The URL\'s port, or `""` when none is written.',
      'url("https://example.org:8443").getPort()',
      '"8443"',
    ),
    method(
      "u.getEscapedPath()",
      "The URL's path, percent-encoded.",
      'url("https://example.org/a b").getEscapedPath()',
      '"/a%20b"',
    ),
    method(
      "u.getQuery()",
      "A map from each name in the query to its values.",
      'url("/?a=1&a=2&b=x+y").getQuery()',
      '{"a": ["1", "2"], "b": ["x y"]}',
    ),
    onlyHere(
      fn(
        "url.escape(s)",
        "Percent-encodes the UTF-8 of all but `A-Za-z0-9-._~`.",
        'url.escape("p@ss w/é")',
        '"p%40ss%20w%2F%C3%A9"',
      ),
    ),
    onlyHere(
      fn(
        "url.unescape(s)",
        "Undoes percent-encoding; `+` stays, and bytes that are not UTF-8 are an error.",
        'url.unescape("a%40b+c")',
        '"a@b+c"',
      ),
    ),
  ],
  ip: [
    fn("ip(s)", "Reads an IPv4 or IPv6 address.", 'ip("10.0.0.1")', '"10.0.0.1"'),
    on("net.IP", fn("string(a)", "An address in its canonical form.", 'string(ip("2001:DB8:0::1"))', '"2001:db8::1"')),
    fn("isIP(s)", "Whether the text is an address.", 'isIP("10.0.0.256")', "false"),
    fn(
      "ip.isCanonical(s)",
      "Whether an address is written in its canonical form.",
      'ip.isCanonical("2001:DB8::1")',
      "false",
    ),
    method("a.family()", "The address's IP version, 4 or 6.", 'ip("10.0.0.1").family()', "4"),
    method("a.isUnspecified()", "Whether the address is `0.0.0.0` or `::`.", 'ip("::").isUnspecified()', "true"),
    method("a.isLoopback()", "Whether it is a loopback address.", 'ip("127.0.0.2").isLoopback()', "true"),
    method(
      "a.isGlobalUnicast()",
      "Whether it is a global unicast address, which private ones are too.",
      'ip("10.0.0.1").isGlobalUnicast()',
      "true",
    ),
    method(
      "a.isLinkLocalUnicast()",
      "Whether it is a link-local unicast address.",
      'ip("fe80::1").isLinkLocalUnicast()',
      "true",
    ),
    method(
      "a.isLinkLocalMulticast()",
      "Whether it is a link-local multicast address.",
      'ip("224.0.0.1").isLinkLocalMulticast()',
      "true",
    ),
    fn("cidr(s)", "Reads a range: an address and a prefix length.", 'cidr("10.0.0.0/16")', '"10.0.0.0/16"'),
    on("net.CIDR", fn("string(c)", "A range as text.", 'string(cidr("FD00::/64"))', '"fd00::/64"')),
    fn("isCIDR(s)", "Whether the text is a range.", 'isCIDR("10.0.0.0/33")', "false"),
    method(
      "c.containsIP(a)",
      "Whether the range holds an address, which may be text.",
      'cidr("10.0.0.0/8").containsIP("10.2.3.4")',
      "true",
    ),
    method(
      "c.containsCIDR(other)",
      "Whether the range holds all of another, which may be text.",
      'cidr("10.0.0.0/16").containsCIDR("10.0.0.0/8")',
      "false",
    ),
    method("c.ip()", "The address that the range was written with.", 'string(cidr("10.1.2.3/8").ip())', '"10.1.2.3"'),
    method(
      "c.masked()",
      "The range with the bits after its prefix cleared.",
      'string(cidr("10.1.2.3/8").masked())',
      '"10.0.0.0/8"',
    ),
    method("c.prefixLength()", "The number of bits in the range's prefix.", 'cidr("10.0.0.0/19").prefixLength()', "19"),
  ].map(onlyHere),
  subnets: [
    method(
      "c.subnet(newBits, n)",
      "Subnet `n`, from 0, of those whose prefix is `newBits` longer.",
      'cidr("10.0.0.0/16").subnet(8, 2)',
      '"10.0.2.0/24"',
    ),
    method(
      "c.subnets(newBitsList)",
      "Subnets one after the other, each of at least 1 new bit.",
      'cidr("10.0.0.0/16").subnets([8, 4])',
      '["10.0.0.0/24", "10.0.16.0/20"]',
    ),
    method(
      "c.host(n)",
      "Address `n` of the range, from 0; the last one is also -1.",
      '[cidr("fd00::/64").host(10), cidr("10.0.0.0/24").host(-2)]',
      '["fd00::a", "10.0.0.254"]',
    ),
  ].map(onlyHere),
};
