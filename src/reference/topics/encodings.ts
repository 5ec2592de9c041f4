import { fn, onlyHere, type Tables } from "../entry";

/** Functions that encode, decode and hash. */
export const ENCODINGS: Tables = {
  json: [
    fn(
      "json.marshal(x)",
      "Compact JSON, with sorted keys and with `<`, `>` and `&` escaped.",
      'json.marshal({"b": 1, "a": "<"})',
      String.raw`"{\"a\":\"\\u003c\",\"b\":1}"`,
    ),
    fn(
      "json.unmarshal(s)",
      "Reads JSON; a number becomes a double, unless it is a large whole one.",
      "int(json.unmarshal('{\"port\": 80}').port) + 1",
      "81",
    ),
    fn(
      "json.encode(x)",
      "Protobuf's JSON, in which a very large integer is text.",
      "json.encode(9007199254740993)",
      String.raw`"\"9007199254740993\""`,
    ),
    fn("base64.encode(bytes)", "The bytes as base64 text.", 'base64.encode(bytes("admin"))', '"YWRtaW4="'),
    fn(
      "base64.decode(s)",
      "The bytes of base64 text in the standard alphabet, padded or not.",
      'string(base64.decode("YWRtaW4"))',
      '"admin"',
    ),
  ],
  yaml: [
    fn(
      "yaml.marshal(x)",
      "YAML, as kubectl writes it.",
      'yaml.marshal({"run": ["ls"], "debug": "no"})',
      String.raw`"debug: \"no\"\nrun:\n- ls\n"`,
    ),
    fn(
      "yaml.unmarshal(s)",
      "Reads one document, or gives null if there is none.",
      String.raw`yaml.unmarshal("port: 80\ntls: yes")`,
      '{"port": 80, "tls": true}',
    ),
    fn(
      "yaml.unmarshalAll(s)",
      "A list of the documents that are not null.",
      String.raw`yaml.unmarshalAll("a: 1\n---\n---\nb: 2")`,
      '[{"a": 1}, {"b": 2}]',
    ),
  ].map(onlyHere),
  hashes: [
    fn(
      "random.seededString(length, seed)",
      "Digits and lower-case letters that the seed decides, repeating after 8.",
      'random.seededString(12, "abc")',
      '"r6qfjs5dr6qf"',
    ),
    fn(
      "random.seededInt(min, max, seed)",
      "An int that the seed decides, from `min` and below `max`.",
      'random.seededInt(30000, 32768, "abc")',
      "32138",
    ),
    onlyHere(
      fn(
        "hash.sha256(s)",
        "The 32 bytes of SHA-256.",
        '"%x".format([hash.sha256("abc")]).substring(0, 8)',
        '"ba7816bf"',
      ),
    ),
    onlyHere(
      fn("hash.sha1(s)", "The 20 bytes of SHA-1.", '"%x".format([hash.sha1("abc")]).substring(0, 8)', '"a9993e36"'),
    ),
    onlyHere(
      fn(
        "hash.sha512(s)",
        "The 64 bytes of SHA-512.",
        '"%x".format([hash.sha512(b"abc")]).substring(0, 8)',
        '"ddaf35a1"',
      ),
    ),
    onlyHere(
      fn(
        "hash.hmacSha256(key, s)",
        "The 32 bytes of HMAC-SHA256.",
        '"%x".format([hash.hmacSha256("key", "abc")]).substring(0, 8)',
        '"9c196e32"',
      ),
    ),
    onlyHere(fn("hash.md5(s)", "The 16 bytes of MD5.", '"%x".format([hash.md5("abc")]).substring(0, 8)', '"90015098"')),
    onlyHere(fn("hash.fnv64a(s)", "The 8 bytes of FNV-1a.", '"%x".format([hash.fnv64a("abc")])', '"e71fa2190541574b"')),
    onlyHere(fn("hash.adler32(s)", "The Adler-32 checksum, as an int.", 'hash.adler32("abc")', "38600999")),
  ],
  passwords: [
    fn(
      "random.password(length, secret, label)",
      "A password of letters and digits, the same for the same arguments.",
      'random.password(12, "0123456789abcdef", "db")',
      '"Ic4vfeWVPD8K"',
    ),
  ].map(onlyHere),
};
