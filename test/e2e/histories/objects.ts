// Reading and comparing Kubernetes objects.

export const FINALIZER = "example.org/provider";
export const IN_USE = "crossplane.io/in-use";

export const keyIn = (object) => object.metadata.annotations?.["crossplane.io/composition-resource-name"];
export const isTerminating = (object) => object.metadata.deletionTimestamp !== undefined;

/** The fields that a manager has applied. */
export function ownedBy(managerPrefix: string, object) {
  return object.metadata.managedFields.find(
    ({ manager, operation }) => operation === "Apply" && manager.startsWith(managerPrefix),
  )?.fieldsV1;
}

const isMap = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * The part of a `fieldsV1` tree that has values. Kubernetes' own kinds record who applied an empty map or list, but do not
 * store it. A hold sends only what is stored, so that record is dropped until the release.
 */
export function withValuesIn(value, fields = {}) {
  const valueOf = (name: string) => {
    if (name.startsWith("f:")) return value[name.slice(2)];
    if (name.startsWith("k:")) return value.find((item) => contains(item, JSON.parse(name.slice(2))));
    return value;
  };
  const stored = Object.entries(fields).filter(([name]) => valueOf(name) !== undefined);
  return Object.fromEntries(stored.map(([name, inner]) => [name, withValuesIn(valueOf(name), inner)]));
}

/** Merges maps, and replaces anything else. */
export function merged(base, addition) {
  if (!isMap(base) || !isMap(addition)) return addition;
  const entries = Object.entries(addition).map(([name, value]) => [name, merged(base[name], value)]);
  return { ...base, ...Object.fromEntries(entries) };
}

/** Whether `whole` has all that `part` has. Defaults and other managers may have added fields and list items. */
export function contains(whole, part) {
  if (Array.isArray(part)) return part.every((item) => whole?.some((candidate) => contains(candidate, item)));
  if (isMap(part)) return Object.entries(part).every(([name, value]) => contains(whole?.[name], value));
  return part === undefined || whole === part;
}
