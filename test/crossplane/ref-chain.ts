// A step whose refs take Crossplane several calls to fetch, for the tests of that loop.
import { replica, runStep, type Step } from "../support/pipeline";
import { graph, liveWidget, schemas, schemaWith, widget, WIDGET, xr } from "./fixtures";

export const TTL = { schemaTtlMs: 300_000 };

export const link = (index: number) => widget({ next: `link${index + 1}` }, { name: `link${index}` });
const ref = (index: number) => ({
  id: `ref${index}`,
  externalRef: { ...WIDGET, metadata: { name: index === 0 ? "link0" : `\${ref${index - 1}.spec.next}` } },
});

export const KINDS = {
  "found CRDs": { template: (value) => widget({ value }), withoutCrds: false },
  "CRDs that are not found": { template: (value) => widget({ value }), withoutCrds: true },
  "a built-in kind": {
    template: (value) => ({ apiVersion: "v1", kind: "Service", spec: { value } }),
    withoutCrds: false,
  },
};

/** Each ref is named by the one before, and `out` reads the last. */
export function chain(depth: number, release: Step["release"], kinds = "found CRDs"): Step {
  const { template, withoutCrds } = KINDS[kinds];
  const indexes = Array.from({ length: depth }, (_, index) => index);
  const out = { id: "out", template: template(depth === 0 ? "link0" : `\${ref${depth - 1}.spec.next}`) };
  return {
    release,
    withoutCrds,
    input: graph([...indexes.map(ref), out], { context: { seen: "${context.?seen.orValue(0) + 1}" } }),
    xr: xr(),
    schemas: { ...schemas(), "v1/Service": schemaWith() },
    cluster: indexes.map(link),
    observed: { out: liveWidget({ value: "before" }) },
    context: { given: true },
  };
}

export function warmedBy(step: Step) {
  const handler = replica(TTL);
  runStep(step, () => handler);
  return handler;
}
