// A module in an OCI registry: an artifact whose one layer is the module's YAML.
import { InputError } from "../basics";
import { listAt, textAt, type Json, type JsonObject } from "../json";
import { IMAGE_MANIFEST, isDigest, isTag, parseReference, RegistryError, Repository, type Manifest } from "../registry";
import { yamlText } from "../yaml";
import type { Cache } from "./cache";
import { MAX_MODULE_BYTES } from "./limits";
import { SourceError } from "./source-error";
import { checkMayDownload, type Surroundings } from "./surroundings";

/** A config of a type of its own, in place of the empty one, is the form that older registries take too. */
const CONFIG_TYPE = "application/vnd.resourcegraph.module.config.v1+json";
const LAYER_TYPE = "application/vnd.resourcegraph.module.v1+yaml";
const TITLE = "org.opencontainers.image.title";

/** What an `oci://` address names. Its constructor and its methods throw `SourceError`. */
export class Artifact {
  /** The address with its tag, and with no digest. */
  readonly tagged: string;
  /** The digest that the address gives. It counts for more than the tag. */
  readonly digest: string | undefined;
  private readonly tag: string;
  private readonly client: Repository;
  private current: Manifest | undefined;

  constructor(
    address: string,
    private readonly surroundings: Pick<Surroundings, "env" | "onlyCached">,
  ) {
    try {
      const reference = parseReference(address.slice("oci://".length), "");
      this.tag = reference.version ?? "latest";
      this.tagged = `oci://${reference.host}/${reference.path}:${this.tag}`;
      this.digest = reference.digest;
      this.client = new Repository(reference, surroundings.env);
    } catch (error) {
      throw error instanceof InputError ? new SourceError(error.reason) : error;
    }
    if (!isTag(this.tag)) throw new SourceError("A tag has up to 128 letters, digits, dots, dashes and underscores.");
  }

  /** The digest that the tag stands for now. */
  async currentDigest(): Promise<string> {
    this.current = await asking(this.repository.manifest(this.tag));
    if (!this.current) throw new SourceError(`The registry has no such repository, or no tag "${this.tag}" in it.`);
    return this.current.digest;
  }

  /** The module's file. Nothing is cached until all has been verified. */
  async pull(digest: string, cache: Cache): Promise<Buffer> {
    const cachedManifest = cache.read(digest);
    const manifest = cachedManifest ?? (await this.manifestAt(digest)).bytes;
    const layer = moduleLayerIn(manifest);
    const layerDigest = textAt(layer, "digest") ?? "";
    const cached = isDigest(layerDigest) ? cache.read(layerDigest) : undefined;
    const bytes = cached ?? (await asking(this.repository.blobAt(layer, MAX_MODULE_BYTES)));
    if (!cached) cache.write(layerDigest, bytes);
    if (!cachedManifest) cache.write(digest, manifest);
    return bytes;
  }

  /** Gives the digest. It depends on the module's values alone: not on comments, layout, a file's name or the time. */
  async push(module: JsonObject): Promise<string> {
    const config = await asking(this.repository.pushBlob(CONFIG_TYPE, Buffer.from("{}")));
    const layer = await asking(this.repository.pushBlob(LAYER_TYPE, Buffer.from(yamlText(module))));
    const layers = [{ ...layer, annotations: { [TITLE]: "module.yaml" } }];
    const manifest = { schemaVersion: 2, mediaType: IMAGE_MANIFEST, config, layers };
    return asking(this.repository.pushManifest(this.tag, manifest));
  }

  private get repository(): Repository {
    checkMayDownload(this.surroundings);
    return this.client;
  }

  private async manifestAt(digest: string): Promise<Manifest> {
    return this.current?.digest === digest ? this.current : asking(this.repository.manifestAt({ digest }));
  }
}

/** Other tools, such as oras, give a file no type of ours, but they do record its name. */
function moduleLayerIn(manifest: Buffer): Json {
  const layers = listAt(contentOf(manifest), "layers");
  const [named, second] = layers.filter((layer) => /\.(ya?ml|json)$/.test(textAt(layer, "annotations", TITLE) ?? ""));
  const layer = layers.find((layer) => textAt(layer, "mediaType") === LAYER_TYPE) ?? (second ? undefined : named);
  if (!layer) throw new SourceError("It is not a module, but an image or another kind of artifact.");
  return layer;
}

/** The cache holds layers too, and a user may have copied the digest of one. */
function contentOf(manifest: Buffer): Json {
  try {
    return JSON.parse(String(manifest)) as Json;
  } catch {
    throw new SourceError("This is not the digest of a manifest. Use the one that push printed.");
  }
}

function asking<T>(answer: Promise<T>): Promise<T> {
  return answer.catch((error) => {
    throw error instanceof RegistryError ? new SourceError(error.message) : error;
  });
}
