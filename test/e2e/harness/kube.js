const assert = require("node:assert");
const { once } = require("node:events");
const { readFileSync } = require("node:fs");
const { request } = require("node:https");
const { dirname, resolve } = require("node:path");
const { json } = require("node:stream/consumers");
const { parse, parseAllDocuments } = require("yaml");
const { until } = require("./until");

const MERGE = "application/merge-patch+json";

/** The API server, reached directly: polling with kubectl would take the CPU that the control plane needs. */
class Kube {
  #collections = new Map();
  #server;
  #options;

  constructor(kubeconfig) {
    const { clusters, users } = parse(readFileSync(kubeconfig, "utf8"));
    const ca = readFileSync(resolve(dirname(kubeconfig), clusters[0].cluster["certificate-authority"]));
    this.#server = clusters[0].cluster.server;
    this.#options = { ca, headers: { authorization: `Bearer ${users[0].user.token}` } };
  }

  /** Each method finds its object by `apiVersion`, `kind` and `metadata`. This one gives undefined if there is none. */
  async get(object) {
    return this.#send("GET", await this.#pathOf(object)).catch((error) => {
      if (error.code !== 404) throw error;
    });
  }

  async list(apiVersion, kind, namespace) {
    const { items } = await this.#send("GET", await this.#pathOf({ apiVersion, kind, metadata: { namespace } }));
    return items.map((item) => ({ apiVersion, kind, ...item }));
  }

  async apply(object) {
    const path = `${await this.#pathOf(object)}?fieldManager=author&force=true`;
    return this.#send("PATCH", path, object, "application/apply-patch+yaml");
  }

  async patch(object, patch) {
    return this.#send("PATCH", `${await this.#pathOf(object)}?fieldManager=editor`, patch, MERGE);
  }

  async patchStatus(object, status) {
    return this.#send("PATCH", `${await this.#pathOf(object)}/status?fieldManager=provider`, { status }, MERGE);
  }

  async delete(object) {
    return this.#send("DELETE", await this.#pathOf(object));
  }

  /** Applies CRDs and XRDs, and waits until their kinds are served. */
  async install(definitions) {
    for (const definition of definitions) await this.apply(definition);
    for (const definition of definitions) {
      await until(`${definition.metadata.name} to be established`, async () => {
        const established = conditionOf(await this.get(definition), "Established");
        assert.equal(established?.status, "True", established?.message);
      });
    }
  }

  async #pathOf({ apiVersion, kind, metadata: { namespace, name } }) {
    const root = apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`;
    const key = `${apiVersion} ${kind}`;
    // Discovery lists a kind a moment after its CRD is established.
    if (!this.#collections.has(key)) {
      await until(`${key} to be served`, async () => {
        const { resources } = await this.#send("GET", root);
        const served = resources.find((resource) => resource.kind === kind && !resource.name.includes("/"));
        assert(served, `${apiVersion} has no such kind.`);
        this.#collections.set(key, served.name);
      });
    }
    return [root, namespace && `namespaces/${namespace}`, this.#collections.get(key), name].filter(Boolean).join("/");
  }

  async #send(method, path, body, type = "application/json") {
    const headers = { ...this.#options.headers, "content-type": type };
    const sent = request(this.#server + path, { ...this.#options, method, headers }).end(JSON.stringify(body));
    const [response] = await once(sent, "response");
    const code = response.statusCode;
    if (code < 300) return json(response);
    const message = Buffer.concat(await response.toArray());
    throw Object.assign(new Error(`${method} ${path} gave ${code}: ${message}`), { code });
  }
}

function conditionOf(object, type) {
  return object?.status?.conditions?.find((condition) => condition.type === type);
}

function readObjects(path) {
  return parseAllDocuments(readFileSync(path, "utf8")).map((document) => document.toJS());
}

module.exports = { conditionOf, Kube, readObjects };
