import { isJsonList, isJsonObject, type Json, type JsonObject } from "../../json";
import { canBeLiteral, writeScalar } from "./write-scalar";
import { childrenOf, resolved, type Node, type Tree } from "../tree";

/** A longer key must be introduced by `?`. */
const MAX_SIMPLE_KEY = 1000;

/** A value to write: an element, or with `name` the entry of a map. */
export interface NewValue {
  readonly name: string | undefined;
  readonly value: Json;
  /** Where it was written before. The unquoted scalars that it still has keep their spelling. */
  readonly like?: Node;
}

/** Where in block style new text goes. */
export interface Slot {
  /** The indentation of the entry. */
  readonly pad: string;
  /** False when the lines that follow would be read as part of a block scalar. */
  readonly literals: boolean;
}

/** Writes values into a text that has its own line breaks and spellings. */
export class Writer {
  readonly eol: string;

  constructor(private readonly text: string) {
    this.eol = text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
  }

  /** An entry in block style, with no indentation before its first line and no line break after its last. */
  blockEntry(fresh: NewValue, slot: Slot): string {
    if (fresh.name === undefined) return `-${this.blockValue(fresh, slot)}`;
    const key = writeScalar(fresh.name, false);
    return `${key.length > MAX_SIMPLE_KEY ? `? ${key}${this.eol}${slot.pad}` : key}:${this.blockValue(fresh, slot)}`;
  }

  /** What follows an entry's colon or dash. */
  blockValue(fresh: NewValue, { pad, literals }: Slot): string {
    const { name, value } = fresh;
    if (literals && typeof value === "string" && canBeLiteral(value)) return this.literal(value, `${pad}  `);
    const children = partsOf(fresh);
    if (children.length === 0) return ` ${this.inline(fresh, false)}`;
    // As in kustomize and kubectl, a list is not indented under its key.
    const inner = { pad: name !== undefined && isJsonList(value) ? pad : `${pad}  `, literals };
    const lines = children.map((child) => this.blockEntry(child, inner)).join(this.eol + inner.pad);
    return (name === undefined ? " " : this.eol + inner.pad) + lines;
  }

  flowEntry(fresh: NewValue): string {
    if (fresh.name === undefined) return this.inline(fresh, true);
    const key = writeScalar(fresh.name, true);
    return `${key.length > MAX_SIMPLE_KEY ? "? " : ""}${key}: ${this.inline(fresh, true)}`;
  }

  /** A value on one line. */
  inline(fresh: NewValue, inFlow: boolean): string {
    const { value } = fresh;
    if (typeof value !== "object" || value === null) return this.spelling(fresh) ?? writeScalar(value, inFlow);
    const entries = partsOf(fresh).map((part) => this.flowEntry(part));
    return isJsonList(value) ? `[${entries.join(", ")}]` : `{${entries.join(", ")}}`;
  }

  /** `0644`, `yes` and a 64-bit integer mean more than their values here tell. */
  private spelling({ value, like }: NewValue): string | undefined {
    const node = like && resolved(like);
    if (node?.kind !== "scalar" || node.style !== "plain" || !Object.is(node.value, value)) return undefined;
    const source = this.text.slice(node.start, node.end);
    return /^-?[\w.+~][\w.+-]*$/.test(source) && !node.tagged ? source : undefined;
  }

  private literal(text: string, pad: string): string {
    const lines = text.replace(/\n$/, "").split("\n");
    return [text.endsWith("\n") ? " |" : " |-", ...lines.map((line) => line && pad + line)].join(this.eol);
  }
}

function partsOf({ value, like }: NewValue): NewValue[] {
  if (!isJsonList(value) && !isJsonObject(value)) return [];
  const written = childrenOf(like);
  if (isJsonList(value)) {
    return value.map((item, index) => ({ name: undefined, value: item, like: written.get(index) }));
  }
  // JavaScript would put a key such as "8080" first.
  const names = new Set([...written.keys(), ...Object.keys(value)].map(String));
  return [...names]
    .filter((name) => Object.hasOwn(value, name))
    .map((name) => ({ name, value: value[name] as Json, like: written.get(name) }));
}

/** A map in block style, spelt as in `source` if it was read from one. */
export function writeDocument(object: JsonObject, source?: Tree): string {
  const writer = new Writer(source?.text ?? "");
  const slot = { pad: "", literals: true };
  return partsOf({ name: undefined, value: object, like: source?.root })
    .map((entry) => writer.blockEntry(entry, slot) + writer.eol)
    .join("");
}
