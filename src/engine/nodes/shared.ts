import type { Result, Value } from "../../cel";
import type { Place, TemplateNode, VariableRef } from "../../graph";
import type { JsonObject } from "../../json";
import { ModuleHolds } from "../modules/holds";
import type { Warning } from "../outcome";
import type { ReadBack } from "../secrets/read-back";
import { SecretTracker } from "../secrets/tracker";
import type { Snapshot } from "../snapshot";
import type { Item } from "./items";
import { LiveIndex } from "./live-index";

/** The state that all the resolvers of one evaluation have in common. */
export class Shared {
  readonly secrets = new SecretTracker();
  readonly emptied = new Set<JsonObject>();
  readonly running: { place: Place } = { place: { path: [] } };
  readonly warnings: Warning[] = [];
  readonly holds = new ModuleHolds();
  /** The answers of `kindHasSecretKey`. */
  readonly secretKeysByKind = new Map<string, boolean>();
  /** What `mayBeLive` is for all the templates of a kind, by `groupKindOf`. */
  readonly mayBeLiveByKind = new Map<string, boolean>();
  /** What `fromLive` gave for a template: by its stem, or by its items if it has `key`. */
  readonly liveOptionals = new Map<TemplateNode, Map<string | readonly Item[], Result>>();
  readonly fetchedValues = new Map<JsonObject, { readonly schema: JsonObject; readonly value: Value }>();
  /** The values of `schema`, `context` and the like. */
  readonly globals = new Map<VariableRef["kind"], Value>();
  readonly replacements = new Map<JsonObject, JsonObject>();
  readonly liveIndex: LiveIndex;
  /** The answers of `hasSecretName` and `hasSecretKey`, which go by the graph's text. */
  readonly secretNames = new Map<TemplateNode, boolean>();
  readonly secretKeys = new Map<TemplateNode, boolean>();
  /** Whether the host has called `settleCircles`. Over files nothing is live, so there is nothing to settle them by. */
  settlesCircles = false;
  templatesById: ReadonlyMap<string | undefined, TemplateNode> | undefined;
  readBack: ReadBack | undefined;

  constructor(snapshot: Snapshot) {
    this.liveIndex = new LiveIndex(snapshot);
  }
}
