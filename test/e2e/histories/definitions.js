const { join } = require("node:path");
const { readObjects } = require("../harness/kube");

const CUSTOM_KINDS = ["Router", "Volume", "Server", "Queue"];

const [xrd, crd] = readObjects(join(__dirname, "definitions.yaml"));

function crdOf(kind) {
  const plural = `${kind.toLowerCase()}s`;
  return { ...crd, metadata: { name: `${plural}.${crd.spec.group}` }, spec: { ...crd.spec, names: { kind, plural } } };
}

const HISTORY_DEFINITIONS = [xrd, ...CUSTOM_KINDS.map(crdOf)];

module.exports = { CUSTOM_KINDS, HISTORY_DEFINITIONS };
