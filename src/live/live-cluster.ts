// What the commands do with `--cluster`.
import { once } from "../basics";
import { defaultNamespaceOf, usingApi, type Api, type Cluster } from "../cluster";
import type { JsonObject } from "../json";
import { isSecret } from "../kube";
import {
  FleetInputs,
  type Composition,
  type FleetEntry,
  type FleetSource,
  type Located,
  type ReconcileInputs,
  type RunOptions,
} from "../offline";
import { Catalog } from "./catalog";
import { ClusterFetcher } from "./fetcher";
import { LiveFleet } from "./live-fleet";
import { distinct, XrFinder, type FoundXr } from "./xrs";

/** What the user's files hold. It counts for more than what the cluster has. */
export interface Given {
  /** With their modules linked. */
  readonly compositions: readonly Composition[];
  readonly xrds: readonly JsonObject[];
  readonly schemaDocuments: readonly JsonObject[];
  /** For requirements and credentials to find. */
  readonly required: readonly JsonObject[];
}

export interface ClusterOptions extends RunOptions {
  readonly cluster: Cluster;
  readonly namespace: string | undefined;
  readonly given: Given;
  readonly dryRun: boolean;
}

/** Connects, calls `use`, and disconnects however that ends. Throws `InputError`. */
export function usingCluster<T>(options: ClusterOptions, use: (cluster: LiveCluster) => Promise<T>): Promise<T> {
  const { xrds, compositions } = options.given;
  return usingApi(options.cluster, async (api) =>
    use(new LiveCluster(api, await Catalog.read(api, xrds, compositions), options)),
  );
}

class LiveCluster {
  readonly source: FleetSource;
  private readonly fleet: LiveFleet;
  private readonly finder: XrFinder;

  constructor(
    api: Api,
    private readonly catalog: Catalog,
    private readonly options: ClusterOptions,
  ) {
    const { cluster, namespace, given } = options;
    const fetcher = new ClusterFetcher(api, given.required, [...given.schemaDocuments, ...catalog.changedXrds]);
    this.fleet = new LiveFleet(api, catalog, fetcher, { ...options, secrets: given.required.filter(isSecret) });
    this.source = this.fleet.source;
    const forNames = once(async () => namespace ?? defaultNamespaceOf(cluster));
    this.finder = new XrFinder(api, catalog, { chosen: namespace, forNames });
  }

  /**
   * The XRs that `names` and `files` give. With no names, also every XR of a kind whose Composition or XRD is given.
   * `onIgnored` is told of each of the files' objects that is no XR or claim.
   */
  async entries(
    names: readonly string[],
    files: readonly Located[],
    onIgnored: (object: Located) => void,
  ): Promise<FleetEntry[]> {
    const named = await Promise.all(names.map((name) => this.finder.named(name)));
    const all = names.length > 0 ? [] : await Promise.all(this.xrdsReached().map((xrd) => this.finder.allOf(xrd)));
    const changed: FoundXr[] = [];
    for (const file of files) {
      const found = await this.finder.changedBy(file);
      if (found) changed.push(found);
      else onIgnored(file);
    }
    const hasNoComposition = this.catalog.givenCompositions.length === 0;
    const xrs = distinct([...all.flat(), ...named, ...changed]);
    const isAsItIs = (found: FoundXr): boolean => hasNoComposition && named.includes(found);
    return Promise.all(xrs.map((found) => this.fleet.entryOf(found, isAsItIs(found) ? "as-it-is" : "for-files")));
  }

  /** The inputs of one XR's next reconcile: under `composition`, or else under the revision that Crossplane picks. */
  async inputsOf(name: string, composition: Composition | undefined): Promise<ReconcileInputs> {
    const inputs = new FleetInputs(this.source, this.options);
    return inputs.following(await inputs.of(await this.fleet.loadOne(await this.finder.named(name), composition)));
  }

  private xrdsReached(): JsonObject[] {
    const composed = this.catalog.givenCompositions.map(({ compositeKind, document }) => {
      const xrd = compositeKind && this.catalog.xrdOf(compositeKind);
      if (xrd) return xrd;
      const reason = "No XRD of the cluster defines this kind. If the XRD is new, give its file too.";
      throw document.at("spec", "compositeTypeRef").error(reason);
    });
    return [...new Set([...composed, ...this.catalog.changedXrds])];
  }
}
