// Times the KRM function on two lists, one ten times the other. Run `npm run build` first.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { MAIN } from "./processes.mjs";

const SIZES = [1000, 10_000];

const deployment = (index) => `- # Service ${index}
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: app-${index}
    annotations:
      internal.config.kubernetes.io/path: 'app-${index}.yaml'
  spec:
    replicas: 2 # one for each zone
    template:
      spec:
        containers:
        - name: app
          image: example.org/app:1.${index}
`;

/** Its graph edits every item in two places, and then checks each. */
const listOf = (size) => `apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
${Array.from({ length: size }, (_, index) => deployment(index)).join("")}functionConfig:
  apiVersion: kro.fn.crossplane.io/v1alpha1
  kind: ResourceGraph
  metadata: {name: bench}
  patches:
  - body: {metadata: {labels: {app: '\${self.metadata.name}'}}}
    set: [{path: 'spec.template.spec.containers.*.image', value: 'mirror.\${each}'}]
  validations:
  - {target: {kind: Deployment}, expression: '\${self.spec.replicas > 1}', message: too few replicas}
`;

/** The milliseconds from starting the command to its exit, as kustomize and kpt feel them. */
function timeOnce(main, size) {
  const input = listOf(size);
  const start = performance.now();
  return new Promise((resolve, reject) => {
    execFile(process.execPath, [main, "fn"], { maxBuffer: Infinity }, (error, output) => {
      const elapsed = performance.now() - start;
      const edited = output.split("image: mirror.").length - 1;
      if (error || edited !== size) reject(error ?? new Error(`${edited} of ${size} items were edited.`));
      else resolve(elapsed);
    }).stdin.end(input);
  });
}

/**
 * Gives the least time of some rounds for no items (`startMs`) and for each size. `ratio` compares the two sizes, and
 * `netRatio` does so without the start.
 */
export async function measureKrm({ main = MAIN, rounds = 5 } = {}) {
  const sizes = [0, ...SIZES];
  const least = sizes.map(() => Infinity);
  for (let round = 0; round < rounds; round++) {
    for (const [index, size] of sizes.entries()) least[index] = Math.min(least[index], await timeOnce(main, size));
  }
  const [startMs, small, large] = least;
  return {
    startMs,
    runs: SIZES.map((items, index) => ({ items, ms: least[index + 1] })),
    ratio: large / small,
    netRatio: (large - startMs) / (small - startMs),
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(await measureKrm());
