import { randomUUID } from "node:crypto";
import { compositionOf } from "../harness/control-plane";
import { OURS } from "../harness/functions";
import { conditionOf } from "../harness/kube";
import { stepsOf, TOO_SMALL } from "./composition";
import type { Graph } from "./graph";
import { SITE, USAGE } from "./kinds";
import type { Mirror } from "./mirror";
import { FINALIZER, isTerminating, keyIn } from "./objects";
import { MINIMUM_SIZE, type Forecast, type Inputs } from "./oracle";

export const ignoreNotFound = (error) => {
  if (error.code !== 404) throw error;
};

/** One XR on the control plane, with a namespace and a Composition of its own. It also plays the provider. */
export class Site {
  readonly namespace = `history-${randomUUID().slice(0, 8)}`;
  readonly xr = { ...SITE, metadata: { name: "site", namespace: this.namespace } };
  #policyVersion = "";

  constructor(
    readonly kube,
    readonly mirror: Mirror,
    readonly graph: Graph,
    readonly inputs: Inputs,
  ) {}

  async create() {
    await this.kube.apply({ apiVersion: "v1", kind: "Namespace", metadata: { name: this.namespace } });
    await this.writePolicy();
    await this.writeComposition();
    const crossplane = { compositionRef: { name: this.namespace } };
    await this.kube.apply({ ...this.xr, spec: { ...this.inputs.spec, crossplane } });
  }

  async delete() {
    await this.kube.delete(this.xr).catch(ignoreNotFound);
    for (const object of this.resources().filter(({ metadata }) => metadata.finalizers?.includes(FINALIZER))) {
      await this.kube.patch(object, { metadata: { finalizers: null } }).catch(ignoreNotFound);
    }
  }

  writeComposition() {
    const steps = stepsOf(this.graph, this.inputs.removed).map((graph) => ({ by: OURS, graph }));
    return this.kube.apply(compositionOf(this.namespace, SITE, steps));
  }

  async writePolicy() {
    const { colour } = this.inputs;
    const policy = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "policy", namespace: this.namespace } };
    if (colour === undefined) {
      await this.kube.delete(policy);
      this.#policyVersion = "";
    } else {
      const { metadata } = await this.kube.apply({ ...policy, data: { colour, minimum: String(MINIMUM_SIZE) } });
      this.#policyVersion = metadata.resourceVersion;
    }
  }

  /** Gives each resource the status that it should have, and says whether any lacked it. */
  async writeStatuses() {
    let hasWritten = false;
    for (const object of this.resources()) {
      const { id, type } = this.nodeOf(object);
      const lapse = this.inputs.lapses[id];
      const status = { id: lapse === "id" ? null : keyIn(object), ready: lapse !== "readiness" };
      if (!type.hasStatus || ((object.status?.id ?? null) === status.id && object.status?.ready === status.ready))
        continue;
      await this.kube.patchStatus(object, status).catch(ignoreNotFound);
      hasWritten = true;
    }
    return hasWritten;
  }

  nodeOf(object) {
    return this.graph.nodes.find(({ type }) => type.kind === object.kind);
  }

  /** The nodes' resources, in the order of their keys. */
  resources() {
    return this.#objects(({ kind }) => kind !== SITE.kind && kind !== USAGE.kind);
  }

  usages() {
    return this.#objects(({ kind }) => kind === USAGE.kind);
  }

  /** The resource at one end of a Usage, if it exists. */
  endOf(usage, end: "of" | "by") {
    const { kind, resourceRef } = usage.spec[end];
    return this.resources().find((object) => object.kind === kind && object.metadata.name === resourceRef.name);
  }

  conditions() {
    return this.#liveXr()?.status?.conditions ?? [];
  }

  /**
   * Why the XR is not at rest, if it is not. Crossplane writes the XR's status after its resources. So if the status names
   * the versions that are still current, a whole reconcile has seen everything and has changed nothing.
   */
  whyUnsettled(rule: Forecast["rule"]) {
    const xr = this.#liveXr();
    const synced = conditionOf(xr, "Synced");
    if (!synced || synced.observedGeneration !== xr.metadata.generation) return "The XR has not been reconciled.";
    const composed = [...this.resources(), ...this.usages()];
    const going = composed.find((object) => isTerminating(object) && !this.#mayLinger(object));
    if (going) return `${keyIn(going)} is still being deleted.`;
    if (rule === "fails") return synced.message?.includes(TOO_SMALL) ? undefined : "The rule has not failed.";
    if (synced.status !== "True") return "The XR is not Synced.";

    const { seen } = xr.status;
    const versions = (xr.spec.crossplane.resourceRefs ?? []).map(
      ({ kind, name }) =>
        composed.find((object) => object.kind === kind && object.metadata.name === name)?.metadata.resourceVersion,
    );
    if (seen?.generation !== xr.metadata.generation) return "The function has not seen the XR's edit.";
    if (seen.removed !== this.inputs.removed.join()) return "The function has not seen the graph's edit.";
    if (seen.policy !== this.#policyVersion) return "The function has not seen the policy's change.";
    if (seen.resources.toSorted().join() !== versions.sort().join()) return "The resources keep changing.";
    return undefined;
  }

  /** Each kind has its own watch, so the mirror may show a new status beside old resources. This asks the API server. */
  async isMirrorCurrent() {
    const versionsOf = (objects) => objects.map(({ metadata }) => metadata.resourceVersion).sort();
    const mirrored = () => versionsOf(this.mirror.objectsIn(this.namespace)).join();
    const before = mirrored();
    const types = [SITE, USAGE, ...this.graph.nodes.map(({ type }) => type)];
    const lists = await Promise.all(types.map((type) => this.kube.list(type.apiVersion, type.kind, this.namespace)));
    return versionsOf(lists.flat()).join() === before && mirrored() === before;
  }

  /**
   * The test's own finalizer lasts until an event takes it off. And a Usage that is composed again in the middle of its
   * deletion gets Crossplane's label back, which makes it stay for as long as its user does.
   */
  #mayLinger(object) {
    const { finalizers, labels } = object.metadata;
    if (object.kind !== USAGE.kind) return finalizers?.join() === FINALIZER;
    return labels?.["crossplane.io/composite"] !== undefined && this.endOf(object, "by") !== undefined;
  }

  #liveXr() {
    return this.mirror.objectsIn(this.namespace).find(({ kind }) => kind === SITE.kind);
  }

  #objects(matches) {
    const objects = this.mirror.objectsIn(this.namespace).filter(matches);
    return objects.sort((one, other) => keyIn(one).localeCompare(keyIn(other)));
  }
}
