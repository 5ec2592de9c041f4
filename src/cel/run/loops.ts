import type { Range } from "../../basics";
import type { Budget } from "../budget";
import { BuiltMap, isMapKey } from "../built-map";
import type { Loop, Reduction } from "../checked";
import { Fault, withAlternative, type Result } from "../faults";
import { sortByKeys } from "../library/lists";
import { keysOf } from "../map-keys";
import { CelMap, intOf, InvalidData, isList, type List, type MapKey, type Value } from "../values";
import { failAt, located, mayHoldText, wrongOperand, type Evaluate, type Frame } from "./frame";
import { KEY_RULE } from "./literals";

interface LoopParts {
  readonly source: Evaluate;
  readonly filter: Evaluate | undefined;
  readonly body: Evaluate;
  /** The budget that one round takes. */
  readonly cost: number;
}

interface LoopSite extends LoopParts, Pick<Loop, "name" | "slot" | "hasTwoVariables" | "range"> {}

/** Runs a loop over `items`, which are a list's elements or the keys of `map`. */
type RunLoop = (site: LoopSite, frame: Frame, items: List, map: CelMap | undefined) => Result;

export function loop(parts: LoopParts, { name, produces, slot, hasTwoVariables, range }: Loop): Evaluate {
  const { source, filter, body, cost } = parts;
  const site: LoopSite = { source, filter, body, cost, name, slot, hasTwoVariables, range };
  const runLoop = LOOPS[produces];
  return (frame) => {
    const collection = source(frame);
    if (isList(collection)) return runLoop(site, frame, collection, undefined);
    if (collection instanceof CelMap && produces !== "sorted") {
      return runLoop(site, frame, keysOf(collection, frame.budget), collection);
    }
    return wrongOperand(collection, range, `${name}() needs a list${produces === "sorted" ? "" : " or a map"}`);
  };
}

interface ReductionParts extends Pick<LoopParts, "source" | "cost"> {
  readonly first: Evaluate;
  readonly next: Evaluate;
}

/** The first fault ends it, whether or not a later round would read the accumulator. */
export function reduction({ source, first, next, cost }: ReductionParts, { slot, range }: Reduction): Evaluate {
  const site = { slot, hasTwoVariables: true };
  return (frame) => {
    const { budget, slots } = frame;
    const collection = source(frame);
    const items = collection instanceof CelMap ? keysOf(collection, budget) : collection;
    if (!isList(items)) return wrongOperand(items, range, "reduce() needs a list or a map");
    let accumulator = first(frame);
    const { held } = budget;
    for (const item of items) {
      if (accumulator instanceof Fault) break;
      budget.spend(cost);
      slots[slot] = accumulator;
      slots[slot + 1] = readable(item, range);
      accumulator = next(frame);
      slots[slot] = null;
      if (budget.held !== held) releaseText(site, frame, held, accumulator);
    }
    return accumulator;
  };
}

/** Binds the variables for one round. */
function startRound(site: LoopSite, frame: Frame, items: List, map: CelMap | undefined, index: number): void {
  frame.budget.spend(site.cost);
  const item = items[index] as Value;
  if (site.hasTwoVariables) {
    frame.slots[site.slot] = map ? item : intOf(index);
    frame.slots[site.slot + 1] = readable(map ? (map.get(item as MapKey) ?? null) : item, site.range);
  } else {
    frame.slots[site.slot] = readable(item, site.range);
  }
}

/** Releases the text that a round's filter or body built, unless its result may need that. */
function releaseText(
  site: Pick<Loop, "slot" | "hasTwoVariables">,
  { budget, slots }: Frame,
  heldBefore: number,
  result: Result,
): void {
  if (mayHoldText(result)) return;
  // The variables of the macros inside the round would keep the text alive.
  for (let slot = site.slot + (site.hasTwoVariables ? 2 : 1); slot < slots.length; slot++) slots[slot] = null;
  budget.release(heldBefore);
}

function readable(value: Value, range: Range): Result {
  return value instanceof InvalidData ? failAt(range, value.cause) : value;
}

function notBool(value: Result, site: LoopSite): Fault {
  return value instanceof Fault
    ? value
    : wrongOperand(value, site.range, `the condition of ${site.name}() must be a bool`);
}

/** As with `&&` and `||`, once one round gives the `decisive` value, the faults of the other rounds are ignored. */
function allOrExists(decisive: boolean): RunLoop {
  return (site, frame, items, map) => {
    let fault: Fault | undefined;
    for (let index = 0; index < items.length; index++) {
      startRound(site, frame, items, map, index);
      const { held } = frame.budget;
      const value = site.body(frame);
      if (frame.budget.held !== held) releaseText(site, frame, held, value);
      if (value === decisive) return decisive;
      if (typeof value === "boolean") continue;
      fault = decisive ? withAlternative(fault, notBool(value, site), frame.budget) : (fault ?? notBool(value, site));
    }
    return fault ?? !decisive;
  };
}

const existsOne: RunLoop = (site, frame, items, map) => {
  let fault: Fault | undefined;
  let count = 0;
  for (let index = 0; index < items.length; index++) {
    startRound(site, frame, items, map, index);
    const { held } = frame.budget;
    const value = site.body(frame);
    if (frame.budget.held !== held) releaseText(site, frame, held, value);
    if (value === true) count++;
    else if (value !== false) fault = notBool(value, site);
  }
  return fault ?? count === 1;
};

/** Takes the result of one round into what is being built. `key` is the round's first variable. */
type Add<Into> = (into: Into, value: Value, key: Value, site: LoopSite, budget: Budget) => Fault | undefined;

/**
 * A loop that builds a list or a map. When several rounds give a fault, the one that is returned decides whether a
 * resource waits or the step fails. So it is the same one as in cel-go: the filter's last fault, or else the body's
 * first.
 */
function collect<Into extends Value>(create: () => Into, add: Add<Into>): RunLoop {
  return (site, frame, items, map) => {
    const { filter, body, slot } = site;
    const into = create();
    let fault: Fault | undefined;
    for (let index = 0; index < items.length && (filter || !fault); index++) {
      startRound(site, frame, items, map, index);
      const { held } = frame.budget;
      const isWanted = filter ? filter(frame) : true;
      if (frame.budget.held !== held) releaseText(site, frame, held, isWanted);
      if (typeof isWanted !== "boolean") fault = notBool(isWanted, site);
      if (fault || !isWanted) continue;
      const value = body(frame);
      if (frame.budget.held !== held) releaseText(site, frame, held, value);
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
const LARGE_MAP_ENTRY_COST = 8;

const addEntry: Add<BuiltMap> = (map, value, key, site, budget) => {
  if (!isMapKey(key)) return wrongOperand(key, site.range, KEY_RULE);
  budget.spend(LARGE_MAP_ENTRY_COST);
  if (typeof key === "string") budget.spendOnKey(key.length);
  if (map.get(key) !== undefined) return failAt(site.range, `${site.name}() gives the same key twice`);
  map.set(key, value);
  return undefined;
};

const addEntries: Add<BuiltMap> = (map, entries, _, site, budget) => {
  if (!(entries instanceof CelMap)) return wrongOperand(entries, site.range, `${site.name}() must give a map`);
  for (const key of keysOf(entries, budget)) {
    const fault = addEntry(map, entries.get(key) ?? null, key, site, budget);
    if (fault) return fault;
  }
  return undefined;
};

const sortBy: RunLoop = (site, frame, items) => {
  const keys = toList(site, frame, items, undefined);
  return isList(keys) ? located(sortByKeys(frame.budget, site.name, items, keys), site.range) : keys;
};

const LOOPS: Readonly<Record<Loop["produces"], RunLoop>> = {
  all: allOrExists(false),
  exists: allOrExists(true),
  existsOne,
  list: toList,
  map: collect(() => new BuiltMap(), addEntry),
  entries: collect(() => new BuiltMap(), addEntries),
  sorted: sortBy,
};
