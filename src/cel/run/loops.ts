import type { Range } from "../../basics";
import type { Budget } from "../budget";
import { BuiltMap, isMapKey } from "../built-map";
import type { Loop } from "../checked";
import { keysOf } from "../compare";
import { Fault, withAlternative, type Result } from "../faults";
import { sortByKeys } from "../library/lists";
import { CelMap, intOf, InvalidData, isList, type List, type MapKey, type Value } from "../values";
import { failAt, located, unfit, type Evaluate, type Frame } from "./frame";
import { KEY_RULE } from "./literals";

interface LoopParts {
  readonly source: Evaluate;
  readonly filter: Evaluate | undefined;
  readonly body: Evaluate;
  /** The budget that one round takes. */
  readonly cost: number;
}

interface Site extends LoopParts, Pick<Loop, "name" | "slot" | "hasTwoVariables" | "range"> {}

/** What a loop goes through: a list's elements, or the keys of `map`. */
type Gather = (site: Site, frame: Frame, items: List, map: CelMap | undefined) => Result;

export function loop(parts: LoopParts, { name, gathers, slot, hasTwoVariables, range }: Loop): Evaluate {
  const { source, filter, body, cost } = parts;
  const site: Site = { source, filter, body, cost, name, slot, hasTwoVariables, range };
  const gather = GATHERERS[gathers];
  return (frame) => {
    const collection = source(frame);
    if (isList(collection)) return gather(site, frame, collection, undefined);
    if (collection instanceof CelMap && gathers !== "sorted") {
      return gather(site, frame, keysOf(collection, frame.budget), collection);
    }
    return unfit(collection, range, `${name}() needs a list${gathers === "sorted" ? "" : " or a map"}`);
  };
}

/** Binds the variables for one round. */
function enter(site: Site, frame: Frame, items: List, map: CelMap | undefined, index: number): void {
  frame.budget.spend(site.cost);
  const item = items[index] as Value;
  if (site.hasTwoVariables) {
    frame.slots[site.slot] = map ? item : intOf(index);
    frame.slots[site.slot + 1] = readable(map ? (map.get(item as MapKey) ?? null) : item, site.range);
  } else {
    frame.slots[site.slot] = readable(item, site.range);
  }
}

function readable(value: Value, range: Range): Result {
  return value instanceof InvalidData ? failAt(range, value.cause) : value;
}

function notBool(value: Result, site: Site): Fault {
  return value instanceof Fault ? value : unfit(value, site.range, `the condition of ${site.name}() must be a bool`);
}

/** As with `&&` and `||`, a round that decides the outcome absorbs the faults of the others. */
function quantify(decisive: boolean): Gather {
  return (site, frame, items, map) => {
    let fault: Fault | undefined;
    for (let index = 0; index < items.length; index++) {
      enter(site, frame, items, map, index);
      const value = site.body(frame);
      if (value === decisive) return decisive;
      if (typeof value === "boolean") continue;
      fault = decisive ? withAlternative(fault, notBool(value, site)) : (fault ?? notBool(value, site));
    }
    return fault ?? !decisive;
  };
}

const existsOne: Gather = (site, frame, items, map) => {
  let fault: Fault | undefined;
  let count = 0;
  for (let index = 0; index < items.length; index++) {
    enter(site, frame, items, map, index);
    const value = site.body(frame);
    if (value === true) count++;
    else if (value !== false) fault = notBool(value, site);
  }
  return fault ?? count === 1;
};

/** Takes the result of one round into what is being built. `key` is the round's first variable. */
type Add<Into> = (into: Into, value: Value, key: Value, site: Site, budget: Budget) => Fault | undefined;

/**
 * Which fault stands decides between waiting and failing, so it is the one that cel-go keeps: the last of the filter,
 * or else the first of the body.
 */
function collect<Into extends Value>(create: () => Into, add: Add<Into>): Gather {
  return (site, frame, items, map) => {
    const { filter, body, slot } = site;
    const into = create();
    let fault: Fault | undefined;
    for (let index = 0; index < items.length && (filter || !fault); index++) {
      enter(site, frame, items, map, index);
      const isWanted = filter ? filter(frame) : true;
      if (typeof isWanted !== "boolean") fault = notBool(isWanted, site);
      if (fault || !isWanted) continue;
      const value = body(frame);
      fault = value instanceof Fault ? value : add(into, value, frame.slots[slot] as Value, site, frame.budget);
    }
    return fault ?? into;
  };
}

const toList = collect<Value[]>(
  () => [],
  (list, value) => {
    list.push(value);
    return undefined;
  },
);

/** What an entry of a large map takes, in time and in memory. */
const ENTRY_COST = 8;

const addEntry: Add<BuiltMap> = (map, value, key, site, budget) => {
  if (!isMapKey(key)) return unfit(key, site.range, KEY_RULE);
  budget.spend(ENTRY_COST);
  if (typeof key === "string") budget.spendOnKey(key.length);
  if (map.get(key) !== undefined) return failAt(site.range, `${site.name}() gives the same key twice`);
  map.set(key, value);
  return undefined;
};

const addEntries: Add<BuiltMap> = (map, entries, _, site, budget) => {
  if (!(entries instanceof CelMap)) return unfit(entries, site.range, `${site.name}() must give a map`);
  for (const key of keysOf(entries, budget)) {
    const fault = addEntry(map, entries.get(key) ?? null, key, site, budget);
    if (fault) return fault;
  }
  return undefined;
};

const sortBy: Gather = (site, frame, items) => {
  const keys = toList(site, frame, items, undefined);
  return isList(keys) ? located(sortByKeys(frame.budget, site.name, items, keys), site.range) : keys;
};

const GATHERERS: Readonly<Record<Loop["gathers"], Gather>> = {
  all: quantify(false),
  exists: quantify(true),
  existsOne,
  list: toList,
  map: collect(() => new BuiltMap(), addEntry),
  entries: collect(() => new BuiltMap(), addEntries),
  sorted: sortBy,
};
