import { EventEmitter, once } from "node:events";
import { isTerminating } from "./objects";

/** A copy of some kinds' objects, kept by watches. Polling for many XRs would take the CPU that Crossplane needs. */
export class Mirror {
  #namespaces = new Map<string, Map<string, object>>();
  #changes = new EventEmitter().setMaxListeners(Infinity);
  #stops: (() => void)[] = [];

  /** By uid, when each deletion began and ended. The times are resource versions, which one etcd counts for all kinds. */
  readonly deletions = new Map<string, { began: number; ended?: number }>();

  async start(kube, types) {
    for (const { apiVersion, kind } of types) {
      this.#stops.push(await kube.watch(apiVersion, kind, (type, object) => this.#record(type, object)));
    }
  }

  stop() {
    for (const stop of this.#stops) stop();
  }

  objectsIn(namespace: string) {
    return [...(this.#namespaces.get(namespace)?.values() ?? [])];
  }

  /** Says whether anything in the namespace changed before the time was up. */
  changesWithin(namespace: string, timeoutMs: number) {
    return once(this.#changes, namespace, { signal: AbortSignal.timeout(timeoutMs) }).then(
      () => true,
      () => false,
    );
  }

  #record(type: string, object) {
    if (type === "ERROR") throw new Error(`A watch failed: ${object.message}`);
    const { namespace, uid, resourceVersion } = object.metadata;
    if (!this.#namespaces.has(namespace)) this.#namespaces.set(namespace, new Map());
    const isGone = type === "DELETED";
    if (isGone) this.#namespaces.get(namespace).delete(uid);
    else this.#namespaces.get(namespace).set(uid, object);
    if (isGone || isTerminating(object)) {
      const now = Number(resourceVersion);
      this.deletions.set(uid, { began: this.deletions.get(uid)?.began ?? now, ended: isGone ? now : undefined });
    }
    this.#changes.emit(namespace);
  }
}
