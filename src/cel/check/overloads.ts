import type { Checked } from "../checked";
import type { Overload } from "../library/declare";
import type { Range } from "../problem";
import { DYN, type Type } from "../types";
import type { Value } from "../values";
import type { Checker } from "./checker";
import { typeOfItem } from "./literals";
import { resultOf, sameType, settled } from "./type-rules";

/** The call of whichever overloads of a family fit the arguments, or undefined when none does. */
export function resolve(
  checker: Checker,
  family: readonly Overload[],
  args: readonly Checked[],
  range: Range,
): Checked | undefined {
  let candidates: Overload[] | undefined;
  let type: Type = DYN;
  for (const overload of family) {
    const result = resultOf(overload, args);
    if (!result) continue;
    const candidate = overload.specialize ? specialized(overload, args) : overload;
    type = !candidates || sameType(type, result) ? result : DYN;
    if (candidates) candidates.push(candidate);
    else candidates = [candidate];
  }
  if (!candidates) return undefined;
  const mistake = candidates[0]?.validate?.(args.map(constantOf), typesOf(args), args.map(elementTypesOf));
  if (mistake !== undefined) checker.report("invalid-argument", range, mistake);
  return { kind: "call", type, range, candidates, family, args };
}

function specialized(overload: Overload, args: readonly Checked[]): Overload {
  return { ...overload, run: overload.specialize?.(typesOf(args)) as Overload["run"] };
}

function typesOf(args: readonly Checked[]): Type[] {
  return args.map(({ type }) => settled(type));
}

function constantOf(arg: Checked): Value | undefined {
  if (arg.kind === "constant") return arg.value;
  if (arg.kind !== "list") return undefined;
  const values = arg.items.map(({ value, optional }) => (optional ? undefined : constantOf(value)));
  return values.every((value) => value !== undefined) ? values : undefined;
}

function elementTypesOf(arg: Checked): Type[] | undefined {
  return arg.kind === "list" ? arg.items.map((item) => settled(typeOfItem(item))) : undefined;
}
