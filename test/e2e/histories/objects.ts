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
