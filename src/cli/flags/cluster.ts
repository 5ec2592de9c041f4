import type { Command } from "commander";
import { UsageError } from "../usage-error";

export interface ClusterFlags {
  readonly cluster?: boolean;
  readonly context?: string;
  readonly kubeconfig?: string;
  readonly namespace?: string;
  /** False with `--no-dry-run`. */
  readonly dryRun?: boolean;
}

/** The flags that give a live state, which a cluster has of its own. */
const NOT_WITH_CLUSTER = { observedResources: "--observed-resources", against: "--against" };

export function withClusterFlags(command: Command): Command {
  return command
    .option("--cluster", "read from the cluster, through kubectl; an XR or a claim is then named as KIND/NAME")
    .option("--context <name>", "the kubeconfig's context, for --cluster")
    .option("--kubeconfig <file>", "the kubeconfig, for --cluster")
    .option("-n, --namespace <name>", "the namespace of the XRs or claims, for --cluster")
    .hook("preAction", () => checkClusterFlags(command.opts()));
}

/** Throws `UsageError`. */
export function checkClusterFlags(flags: ClusterFlags): void {
  const { cluster, context, kubeconfig, namespace, dryRun } = flags;
  const given = Object.entries({ context, kubeconfig, namespace }).filter(([, value]) => value !== undefined);
  const needsCluster = given[0]?.[0] ?? (dryRun === false && "no-dry-run");
  if (!cluster && needsCluster) throw new UsageError(`--${needsCluster} is for --cluster.`);
  // An unset variable in a script must not lead to the current context, or to every namespace.
  const empty = given.find(([, value]) => value === "");
  if (empty) throw new UsageError(`--${empty[0]} is empty.`);
  const clash = Object.entries(NOT_WITH_CLUSTER).find(([name]) => name in flags);
  if (cluster && clash) throw new UsageError(`${clash[1]} is for planning from files, and cannot go with --cluster.`);
}
