import { fn, method, on, onlyHere, type Tables } from "../entry";

/** Functions of text. */
export const TEXT: Tables = {
  text: [
    method("s.charAt(i)", "The code point at position `i`, as text.", '"web".charAt(1)', '"e"'),
    on(
      "string",
      method("s.indexOf(part, [from])", "The position of the first `part`, or -1.", '"banana".indexOf("an", 2)', "3"),
    ),
    on(
      "string",
      method("s.lastIndexOf(part, [from])", "The position of the last `part`, or -1.", '"a/b/c".lastIndexOf("/")', "3"),
    ),
    method(
      "s.substring(start, [end])",
      "The text from `start` to before `end`; an end past the text is an error.",
      '"database".substring(0, 4)',
      '"data"',
    ),
    method("s.lowerAscii()", "Turns `A` to `Z` into lower case.", '"My-App".lowerAscii()', '"my-app"'),
    method("s.upperAscii()", "Turns `a` to `z` into upper case.", '"café".upperAscii()', '"CAFé"'),
    onlyHere(
      method("s.lower()", "Lower case for all of Unicode, a code point at a time, as in Go.", '"ÉTÉ".lower()', '"été"'),
    ),
    onlyHere(
      method(
        "s.upper()",
        "Upper case for all of Unicode, a code point at a time, as in Go.",
        '"straße".upper()',
        '"STRAßE"',
      ),
    ),
    method("s.trim()", "Cuts white space from both ends.", String.raw`" a b\n".trim()`, '"a b"'),
    onlyHere(
      method("s.trimPrefix(part)", "Cuts `part` from the start once, if it is there.", '"vv1".trimPrefix("v")', '"v1"'),
    ),
    onlyHere(
      method(
        "s.trimSuffix(part)",
        "Cuts `part` from the end once, if it is there.",
        '"app.git".trimSuffix(".git")',
        '"app"',
      ),
    ),
    method(
      "s.replace(old, new, [count])",
      "Replaces every `old`, or the first `count`.",
      '"a.b.c".replace(".", "-")',
      '"a-b-c"',
    ),
    method(
      "s.split(separator, [pieces])",
      "Splits at each `separator`, into at most `pieces`.",
      '"k=v=w".split("=", 2)',
      '["k", "v=w"]',
    ),
    method("l.join([separator])", "Joins a list of texts into one.", '["a", "b"].join(",")', '"a,b"'),
    on("string", method("s.reverse()", "The code points in reverse order.", '"abc".reverse()', '"cba"')),
    fn(
      "strings.quote(s)",
      "The text in double quotes, with escapes.",
      String.raw`strings.quote("a\tb")`,
      String.raw`"\"a\\tb\""`,
    ),
    method(
      "s.format(values)",
      "Fills each clause, such as `%s`, `%d`, `%.2f` or `%x`, with the next value.",
      '"%s:%d".format(["db", 5432])',
      '"db:5432"',
    ),
  ],
  shaping: [
    method(
      "s.truncate(n)",
      "The first `n` code points, or all of a shorter text.",
      '["database".truncate(4), "db".truncate(4)]',
      '["data", "db"]',
    ),
    method(
      "s.shorten(n)",
      "A name of at most `n`, which is 10 or more, that ends in a hash if it was cut.",
      '"payments-eu-west-1-primary".shorten(21)',
      '"payments-eu-d500e111"',
    ),
    method(
      "s.padStart(n, pad)",
      "Pads the start to `n`, with a `pad` of one code point.",
      '"7".padStart(3, "0")',
      '"007"',
    ),
    method("s.padEnd(n, pad)", "Pads the end to `n`, with a `pad` of one code point.", '"a".padEnd(3, ".")', '"a.."'),
    method(
      "s.indent(n)",
      "Puts `n` spaces before every line that is not empty.",
      String.raw`"a\n\nb\n".indent(2)`,
      String.raw`"  a\n\n  b\n"`,
    ),
  ].map(onlyHere),
  regex: [
    method(
      "s.matches(pattern)",
      "Whether the RE2 pattern matches anywhere in the text.",
      String.raw`"web-1".matches(r"^[a-z]+-\d$")`,
      "true",
    ),
    fn("matches(s, pattern)", "The same as `s.matches(pattern)`.", 'matches("web-1", "^db")', "false"),
    method("s.find(pattern)", 'The first match, or `""`.', '"node-12".find("[0-9]+")', '"12"'),
    method(
      "s.findAll(pattern, [count])",
      "Every match, or the first `count`.",
      '"a1b22".findAll("[0-9]+")',
      '["1", "22"]',
    ),
    onlyHere(
      fn(
        "regex.replace(s, pattern, new, [count])",
        "Replaces matches; in `new`, `\\0` to `\\9` stand for groups.",
        String.raw`regex.replace("eu-west", r"(\w+)-(\w+)", r"\2.\1")`,
        '"west.eu"',
      ),
    ),
    onlyHere(
      fn(
        "regex.extract(s, pattern)",
        "An optional of the first match, or of its one group.",
        'regex.extract("web:1.27", ":(.+)$").orValue("latest")',
        '"1.27"',
      ),
    ),
    onlyHere(
      fn(
        "regex.extractAll(s, pattern)",
        "Every match, or the one group of each.",
        String.raw`regex.extractAll("a=1, b=22", r"=(\d+)")`,
        '["1", "22"]',
      ),
    ),
  ],
};
