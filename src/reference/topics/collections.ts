import { fn, method, on, onlyHere, type Tables } from "../entry";

/** Functions of lists and maps. */
export const COLLECTIONS: Tables = {
  lists: [
    fn("lists.range(n)", "The ints from 0 to before `n`, which is at most 1,000,000.", "lists.range(3)", "[0, 1, 2]"),
    method("l.slice(start, end)", "The elements from `start` to before `end`.", "[1, 2, 3, 4].slice(1, 3)", "[2, 3]"),
    method(
      "l.flatten([depth])",
      "Puts the elements of inner lists in their place, one level by default.",
      "[[1], [2, 3]].flatten()",
      "[1, 2, 3]",
    ),
    on("list", method("l.reverse()", "The elements in reverse order.", "[1, 2].reverse()", "[2, 1]")),
    method("l.distinct()", "The first of each set of equal elements.", '["b", "a", "b"].distinct()', '["b", "a"]'),
    method("l.sort()", "The elements in ascending order.", '["b", "a10", "a9"].sort()', '["a10", "a9", "b"]'),
    method("l.isSorted()", "Whether the elements are in ascending order.", "[1, 1, 2].isSorted()", "true"),
    method("l.sum()", "The sum of numbers or durations.", "[1, 2, 3].sum()", "6"),
    method("l.min()", "The least element; an error when there is none.", "[3, 1].min()", "1"),
    method("l.max()", "The greatest element; an error when there is none.", "[3, 1].max()", "3"),
    on("list", method("l.indexOf(x)", "The index of the first `x`, or -1.", '["a", "b", "a"].indexOf("a")', "0")),
    on(
      "list",
      method("l.lastIndexOf(x)", "The index of the last `x`, or -1.", '["a", "b", "a"].lastIndexOf("a")', "2"),
    ),
    fn(
      "lists.setAtIndex(l, i, x)",
      "The list with `x` in place of element `i`.",
      "lists.setAtIndex([1, 2], 0, 9)",
      "[9, 2]",
    ),
    fn(
      "lists.insertAtIndex(l, i, x)",
      "The list with `x` inserted at index `i`.",
      "lists.insertAtIndex([1, 2], 2, 9)",
      "[1, 2, 9]",
    ),
    fn("lists.removeAtIndex(l, i)", "The list without element `i`.", "lists.removeAtIndex([1, 2], 0)", "[2]"),
    onlyHere(
      fn(
        "sets.contains(l, sublist)",
        "Whether every element of `sublist` is in `l`.",
        "sets.contains([1, 2, 3], [3, 1])",
        "true",
      ),
    ),
    onlyHere(
      fn(
        "sets.equivalent(a, b)",
        "Whether two lists have the same elements, in any order and number.",
        "sets.equivalent([1, 2, 2], [2, 1])",
        "true",
      ),
    ),
    onlyHere(
      fn("sets.intersects(a, b)", "Whether two lists share an element.", "sets.intersects([1, 2], [3])", "false"),
    ),
  ],
  maps: [
    method(
      "a.merge(b)",
      "Merges one level of two maps of one type; `b` wins.",
      '{"env": "dev", "app": "web"}.merge({"env": "prod"})',
      '{"app": "web", "env": "prod"}',
    ),
    onlyHere(
      method(
        "a.deepMerge(b)",
        "Merges maps or objects, and descends where both values are maps; `b` wins.",
        '{"db": {"size": 1}}.deepMerge({"db": {"tls": true}})',
        '{"db": {"size": 1, "tls": true}}',
      ),
    ),
  ],
};
