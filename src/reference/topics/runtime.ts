import { entryOf, onlyHere, type Entry } from "../entry";

const field = (usage: string, summary: string): Entry => entryOf("field", usage, summary);
const call = (usage: string, summary: string): Entry => entryOf("function", usage, summary);

/** The members of `runtime`. They have no examples, since each reads a request. */
export const RUNTIME: readonly Entry[] = [
  field("runtime.environment", "The context's `apiextensions.crossplane.io/environment`, or `{}`."),
  field("runtime.observed", "`composite` is the XR with its status, and `resources` maps keys to live objects."),
  field("runtime.desired", "The `composite` and the `resources`, as earlier steps left them."),
  field("runtime.credentials", "The step's `credentials`, which are secret: name, then key, then text."),
  field("runtime.required", "What the step's `requirements.requiredResources` found: name, then a list of objects."),
  field("runtime.now", "Only in an Operation: the time of the call, in whole seconds."),
  field("runtime.keyPrefix", "Only in a module: what goes before the keys of this use's resources."),
  call("runtime.optional(id)", "An optional of a template, a ref or a module's outputs, which makes no dependency."),
  call("runtime.connectionDetails(id)", "The connection details of a template without `forEach`, as a map of text."),
  call(
    "runtime.condition(object, type)",
    'The `type`, `status`, `reason` and `message` of a status condition, all `""` if there is none.',
  ),
  call(
    "runtime.newCondition(fields)",
    "A condition for `status.conditions`, from a map of `type`, `status` and, if you like, `reason` and `message`.",
  ),
].map(onlyHere);
