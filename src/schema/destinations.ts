// Finds the fields of a schema that take a time, and the format that each takes.
import type { Destination, TimeFormat } from "../cel";
import { getOwn, isJsonObject, objectAt, type Json, type JsonObject } from "../json";
import { groupKindOf, type Kind } from "../kube";
import { asWholeObject, record, TIME } from "./built-in";
import type { Shape } from "./shape";

/** Schemas that refer to each other can be endless. A part with more nodes than this is assumed to contain a time. */
const MAX_NODES_SEARCHED = 200;

const MICRO_TIME: JsonObject = { ...TIME };
const EVENT_TIMES = { eventTime: MICRO_TIME, series: record({ lastObservedTime: MICRO_TIME }) };

/**
 * All the times of the kinds that have a MicroTime. A schema calls that a date-time like any other, although the API
 * server wants exactly six decimals in it, so these stand in for the kinds' own schemas.
 */
const KINDS_WITH_MICRO_TIME: ReadonlyMap<string, JsonObject> = new Map([
  ["coordination.k8s.io/Lease", record({ spec: record({ acquireTime: MICRO_TIME, renewTime: MICRO_TIME }) })],
  ["coordination.k8s.io/LeaseCandidate", record({ spec: record({ pingTime: MICRO_TIME, renewTime: MICRO_TIME }) })],
  ["/Event", record({ ...EVENT_TIMES, firstTimestamp: TIME, lastTimestamp: TIME })],
  ["events.k8s.io/Event", record({ ...EVENT_TIMES, deprecatedFirstTimestamp: TIME, deprecatedLastTimestamp: TIME })],
]);

/** By schema node, so that all plans share them. Null stands for a node that contains no time. */
const known = new WeakMap<JsonObject, Destination | null>();

/** The destination of a whole object. `shape` is undefined when the graph has no node of that kind. */
export function destinationOfKind(kind: Kind, shape: Shape | undefined): Destination | undefined {
  const withMicroTime = KINDS_WITH_MICRO_TIME.get(groupKindOf(kind));
  return destinationOf(withMicroTime ? asWholeObject(withMicroTime) : shape?.node);
}

export function destinationOfStatus(composite: Shape): Destination | undefined {
  return destinationOf(objectAt(composite.node, "properties", "status"));
}

function destinationOf(node: Json | undefined): Destination | undefined {
  if (!isJsonObject(node)) return undefined;
  let destination = known.get(node);
  if (destination === undefined) {
    destination = mayContainTime(node) ? new SchemaDestination(node) : null;
    known.set(node, destination);
  }
  return destination ?? undefined;
}

class SchemaDestination implements Destination {
  readonly timeFormat: TimeFormat | undefined;

  constructor(private readonly node: JsonObject) {
    this.timeFormat = timeFormatOf(node);
  }

  get element(): Destination | undefined {
    return destinationOf(this.node.items);
  }

  field(key: string): Destination | undefined {
    const { properties, additionalProperties } = this.node;
    const declared = isJsonObject(properties) ? getOwn(properties, key) : undefined;
    return destinationOf(declared ?? additionalProperties);
  }
}

function timeFormatOf(node: JsonObject): TimeFormat | undefined {
  if (node === MICRO_TIME) return "micro-time";
  return node.format === "date" || node.format === "date-time" ? node.format : undefined;
}

function mayContainTime(root: JsonObject): boolean {
  const nodes = [root];
  // The loop also visits the nodes that it appends.
  for (const node of nodes) {
    if (timeFormatOf(node) !== undefined || nodes.length > MAX_NODES_SEARCHED) return true;
    const children = [node.items, node.additionalProperties, ...Object.values(objectAt(node, "properties") ?? {})];
    for (const child of children) if (isJsonObject(child)) nodes.push(child);
  }
  return false;
}
