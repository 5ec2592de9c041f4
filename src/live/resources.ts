// What Crossplane observes of an XR before it runs the pipeline.
import { InputError } from "../basics";
import type { Api } from "../cluster";
import type { LiveResource } from "../engine";
import { listAt, textAt, type Json, type JsonObject } from "../json";
import { kindOf, nameOf, namespaceOf } from "../kube";
import { connectionSecretRefOf, controllerOf, keyOf, machineryOf, type Observed } from "../offline";

export async function observe(api: Api, xr: JsonObject | undefined, xrd: JsonObject): Promise<Observed> {
  const live = new Map<string, LiveResource>();
  if (!xr) return { live, secrets: [] };
  const references = listAt(machineryOf(xr, xrd), "resourceRefs");
  for (const resource of await Promise.all(references.map((reference) => composedAt(api, reference, xr)))) {
    if (!resource) continue;
    const key = keyOf(resource);
    if (key === undefined) {
      const reason =
        "It has no annotation crossplane.io/composition-resource-name, so Crossplane cannot reconcile its XR.";
      throw new InputError(`${resource.kind}/${nameOf(resource)}`, reason);
    }
    live.set(key, { resource });
  }
  const writers = [xr, ...[...live.values()].map(({ resource }) => resource)];
  const secrets = await Promise.all(writers.map((writer) => connectionSecretOf(api, writer)));
  return { live, secrets: secrets.filter((secret) => secret !== undefined) };
}

/** The reference has the version that was last applied, which need not be the one that the server prefers. */
async function composedAt(api: Api, reference: Json, xr: JsonObject): Promise<JsonObject | undefined> {
  const kind = kindOf(reference);
  const name = textAt(reference, "name");
  const namespace = namespaceOf(xr) || (textAt(reference, "namespace") ?? "");
  const resource = kind && name ? await api.get({ ...kind, name, namespace }) : undefined;
  const controller = resource && controllerOf(resource);
  return controller && textAt(controller, "uid") !== textAt(xr, "metadata", "uid") ? undefined : resource;
}

async function connectionSecretOf(api: Api, writer: JsonObject): Promise<JsonObject | undefined> {
  const wanted = connectionSecretRefOf(writer);
  return wanted && api.get({ apiVersion: "v1", kind: "Secret", ...wanted });
}
