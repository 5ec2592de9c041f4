import type { Kind } from "../../kube";
import { printable } from "../../offline";
import { pullSchemas, type Pulled } from "../../pull";
import { checkClusterFlags, type ClusterFlags } from "../flags/cluster";
import type { Io } from "../io";
import { usingModules } from "../modules";
import { counted, paintFor, progressLine, say } from "../terminal";

export interface PullFlags extends Pick<ClusterFlags, "cluster" | "context" | "kubeconfig"> {
  readonly allowMissing?: boolean;
}

const COLOURS = { added: "green", updated: "yellow", removed: "red" } as const;

export async function pull(sources: string[], flags: PullFlags, io: Io): Promise<number> {
  checkClusterFlags(flags);
  const { cluster, context, kubeconfig, allowMissing = false } = flags;
  const progress = progressLine(io);
  const pulled = await usingModules(io, (linker) =>
    pullSchemas({
      sources,
      cluster: cluster ? { env: io.env, context, kubeconfig } : undefined,
      allowMissing,
      linker,
      env: io.env,
      progress,
      warn: (message) => {
        progress("");
        say(io, "warning", message);
      },
    }),
  ).finally(() => progress(""));
  return report(pulled, io);
}

const kindText = ({ apiVersion, kind }: Kind): string => `${kind} (${apiVersion})`;
const namesOf = (kinds: readonly Kind[]): string => kinds.map(({ kind }) => kind).join(", ");

function report({ folder, changes, kept, missing, leftToCluster }: Pulled, io: Io): number {
  for (const { kind, similar } of missing) {
    const hint = similar ? ` Did you mean ${kindText(similar)}?` : "";
    say(io, changes ? "warning" : "error", `No source has ${kindText(kind)}.${hint}`);
  }
  if (!changes) {
    say(io, "note", "Nothing was written. Name more sources, or write what was found with --allow-missing.");
    return 1;
  }
  const paint = paintFor(io.stdout, io.env);
  for (const { what, file, source } of changes) {
    if (what === "edited") {
      say(io, "warning", `${file} is not as a pull left it, so it stays as it is. Delete it to pull it again.`);
    } else if (what !== "unchanged") {
      const line = what === "removed" ? file : `${file} from ${source}`;
      io.stdout.write(`${paint(COLOURS[what], what.padEnd(7))} ${printable(line)}\n`);
    }
  }
  if (kept.length > 0) {
    say(io, "note", `These sources lack ${namesOf(kept)}, so what an earlier pull wrote stays.`);
  }
  if (leftToCluster.length > 0) {
    say(io, "note", `With no schema, the fields of ${namesOf(leftToCluster)} are not checked. See --cluster.`);
  }
  const count = (what: string): number => changes.filter((change) => change.what === what).length;
  const counts = ["added", "updated", "unchanged", "removed"].map((what) => `${count(what)} ${what}`).join(", ");
  const total = count("added") + count("updated") + count("unchanged");
  io.stderr.write(`Pulled ${counted(total, "schema")} into ${printable(folder)}: ${counts}.\n`);
  return 0;
}
