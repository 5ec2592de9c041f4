// A cluster as far as one XR sees it: Crossplane's server-side apply, and a provider that writes to the same objects.
import { createHash } from "node:crypto";
import type { Message } from "../support/wire";
import { SECRET, type Mishap, type World } from "./world";

/** What Crossplane last applied, by key. The rest of a live object follows from that. */
export type Applied = Record<string, Message>;

const MANAGER = `apiextensions.crossplane.io/composed/${createHash("sha256").update("appXApp.example.org").digest("hex")}`;
const OWNER = { apiVersion: "example.org/v1", kind: "XApp", name: "app", uid: "u1", controller: true };

const hashOf = (key: string) => [...key].reduce((hash, char) => (hash * 31 + char.charCodeAt(0)) % 1_000_003, 7);

/** A desired resource with what Crossplane adds before it applies it. */
export function asApplied(key: string, resource: Message, live: Message | undefined): Message {
  const { metadata = {} } = resource;
  const namespace = live ? live.metadata.namespace : metadata.namespace;
  return {
    ...resource,
    metadata: {
      ...metadata,
      name: live?.metadata.name ?? metadata.name ?? `app-${hashOf(key)}`,
      ...(namespace && { namespace }),
      labels: { ...metadata.labels, "crossplane.io/composite": "app" },
      annotations: { ...metadata.annotations, "crossplane.io/composition-resource-name": key },
      ownerReferences: [OWNER],
    },
  };
}

const LIST_KEYS = { ports: "name", ownerReferences: "uid" };
const ATOMIC_MAP = "selector";
const UNTRACKED = { "": ["apiVersion", "kind"], metadata: ["name", "namespace"] };

function fieldsOf(value: unknown, field = ""): Message {
  if (Array.isArray(value)) {
    const key = LIST_KEYS[field];
    const item = (entry: Message) => (key === "uid" ? {} : { ".": {}, ...fieldsOf(entry, "item") });
    return key ? Object.fromEntries(value.map((entry) => [`k:{"${key}":"${entry[key]}"}`, item(entry)])) : {};
  }
  if (typeof value !== "object" || field === ATOMIC_MAP) return {};
  const owned = Object.entries(value!).filter(([name]) => !UNTRACKED[field]?.includes(name));
  return Object.fromEntries(owned.map(([name, inner]) => [`f:${name}`, fieldsOf(inner, name)]));
}

const LATE = { region: "late", tags: { late: "yes" }, ports: [{ name: "late" }], options: { late: "yes" } };
const PROVIDER_ENTRY = { manager: "provider", operation: "Update", fieldsV1: fieldsOf({ spec: LATE }) };

function statusOf(key: string, mishap: Mishap | undefined): Message {
  const ok = mishap !== "unready";
  return {
    ...(mishap !== "no id" && { id: `id${hashOf(key)}` }),
    ok,
    enabled: mishap !== "disabled",
    conditions: [{ type: "Ready", status: ok ? "True" : "False" }],
  };
}

function observe(key: string, applied: Message, mishap: Mishap | undefined, defaults: Message): Message {
  const { apiVersion, spec } = applied;
  const metadata = {
    ...applied.metadata,
    ...(mishap === "terminating" && { deletionTimestamp: "2030-01-01T00:00:00Z" }),
  };
  const entry = { manager: MANAGER, operation: "Apply", apiVersion, fieldsV1: fieldsOf(applied) };
  const withEntries = (...managedFields: Message[]) => ({ ...applied, metadata: { ...metadata, managedFields } });
  if (apiVersion !== "example.org/v1" || mishap === "no status") return withEntries(entry);
  return {
    ...withEntries(PROVIDER_ENTRY, entry),
    spec: {
      ...spec,
      ...defaults,
      ...LATE,
      tags: { ...spec.tags, ...LATE.tags },
      ports: [...LATE.ports, ...spec.ports],
    },
    status: statusOf(key, mishap),
  };
}

export function observeAll(applied: Applied, { mishaps, hidden, release }: World) {
  // A default has no owner, so only the schema tells it from an atomic map. Where that may be lacking, no promise is made.
  const defaults = hidden || release === "1.14" || release === "1.16" ? {} : { backup: { mode: "default" } };
  const observed: Record<string, Message> = {};
  const connectionDetails: Record<string, Record<string, string>> = {};
  for (const [key, object] of Object.entries(applied)) {
    observed[key] = observe(key, object, mishaps[key], defaults);
    if (observed[key].status && mishaps[key] !== "no details") connectionDetails[key] = { password: `${SECRET}detail` };
  }
  return { observed, connectionDetails };
}
