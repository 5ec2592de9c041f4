// Warnings about promises of deletion that Crossplane cannot keep.
import { groupBy } from "../../basics";
import { within } from "../diagnostic";
import { resourceEdges } from "../nodes/edges";
import type { Plan, TemplateNode } from "../plan";
import type { LintWarning } from "./warning";

export function unorderedDeletions(plan: Plan): LintWarning[] {
  const edges = plan.orderedDeletion ? resourceEdges(plan) : [];
  const ofCollections = edges.filter(([user, used]) => user.many && used.many);
  const ofXrs = edges.filter(([user, used]) => isXr(user) && !(user.many && used.many));
  return [
    ...ofCollections.map(([user, used]) => betweenCollections(user, used)),
    ...[...groupBy(ofXrs, ([user]) => user)].map(([user, pairs]) =>
      ofNestedXr(user, [...new Set(pairs.map(([, used]) => `"${used.id}"`))].join(", ")),
    ),
  ];
}

function betweenCollections(user: TemplateNode, used: TemplateNode): LintWarning {
  return {
    code: "unordered-deletion",
    place: within(user.place, "id"),
    message: `"${user.id}" and "${used.id}" are both collections, so orderedDeletion composes no Usages between them.`,
    hint: "If the order matters, compose those Usages in a collection of their own.",
  };
}

/**
 * Crossplane takes its finalizer off a deleted XR at once, and a Usage waits only for the XR's own object to be gone. An XR
 * that is merely excluded is safe: Crossplane deletes that in the foreground, which keeps it until its resources are gone.
 */
function ofNestedXr({ id, place }: TemplateNode, used: string): LintWarning {
  return {
    code: "unordered-deletion",
    place: within(place, "id"),
    message: `"${id}" is itself an XR. When the outer XR is deleted, it vanishes while its own resources are still being deleted, so ${used} may go before them.`,
    hint: "If the order matters, compose those resources in this graph, or delete the outer XR with --cascade=foreground.",
  };
}

/** Crossplane adds these fields to every XR's schema: to `spec.crossplane` from version 2, and to `spec` before. */
function isXr({ shape }: TemplateNode): boolean {
  const spec = shape.property("spec");
  return [spec, spec?.property("crossplane")].some(
    (holder) => holder?.declares("compositionRef") && holder.declares("resourceRefs"),
  );
}

/** For a step that comes after another of ours. */
export function lateProtections(plan: Plan): LintWarning[] {
  return plan.nodes.flatMap((node): LintWarning[] => {
    if (node.kind !== "template" || node.deletePolicy !== "protect") return [];
    return [
      {
        code: "late-protect",
        place: within(node.place, "lifecycle", "deletePolicy"),
        message: `An earlier step of this function cannot see that this one renders "${node.id}", so it holds the protected resource and warns of it on every reconcile.`,
        hint: "Move the node to the first step of this function, or use deletePolicy: hold.",
      },
    ];
  });
}
