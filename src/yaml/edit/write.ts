import { isJsonList, isJsonObject, type Json, type JsonObject } from "../../json";
import { canBeLiteral, writeScalar } from "./write-scalar";
import { childrenOf, resolved, type YamlNode, type Tree } from "../tree";

/** A longer key must be introduced by `?`. */
const MAX_SIMPLE_KEY = 1000;

/** A value to write. With a `name` it is an entry of a map, and without one it is an element of a list. */
export interface NewValue {
  readonly name: string | undefined;
  readonly value: Json;
  /** The node that it replaces. Unquoted scalars that are in both keep their spelling. */
  readonly oldNode?: YamlNode;
}

/** The surroundings of new text in block style. */
export interface Slot {
  /** The indentation of the entry. */
  readonly indentation: string;
  /** False when the lines that follow would be read as part of a block scalar. */
  readonly allowsLiteral: boolean;
}

/** Writes values for an existing text, with that text's line breaks and spellings. */
export class YamlWriter {
  readonly eol: string;

  constructor(private readonly text: string) {
    this.eol = text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
  }

  /** An entry in block style, with no indentation before its first line and no line break after its last. */
  blockEntry(newValue: NewValue, slot: Slot): string {
    if (newValue.name === undefined) return `-${this.blockValue(newValue, slot)}`;
    const key = writeScalar(newValue.name, false);
    const beforeColon = key.length > MAX_SIMPLE_KEY ? `? ${key}${this.eol}${slot.indentation}` : key;
    return `${beforeColon}:${this.blockValue(newValue, slot)}`;
  }

  /** What follows an entry's colon or dash. */
  blockValue(newValue: NewValue, { indentation, allowsLiteral }: Slot): string {
    const { name, value } = newValue;
    if (allowsLiteral && typeof value === "string" && canBeLiteral(value)) {
      return this.literal(value, `${indentation}  `);
    }
    const children = partsOf(newValue);
    if (children.length === 0) return ` ${this.inline(newValue, false)}`;
    // As in kustomize and kubectl, a list is not indented under its key.
    const inner = {
      indentation: name !== undefined && isJsonList(value) ? indentation : `${indentation}  `,
      allowsLiteral,
    };
    const lines = children.map((child) => this.blockEntry(child, inner)).join(this.eol + inner.indentation);
    return (name === undefined ? " " : this.eol + inner.indentation) + lines;
  }

  flowEntry(newValue: NewValue): string {
    if (newValue.name === undefined) return this.inline(newValue, true);
    const key = writeScalar(newValue.name, true);
    return `${key.length > MAX_SIMPLE_KEY ? "? " : ""}${key}: ${this.inline(newValue, true)}`;
  }

  /** A value on one line. */
  inline(newValue: NewValue, inFlow: boolean): string {
    const { value } = newValue;
    if (typeof value !== "object" || value === null) return this.spelling(newValue) ?? writeScalar(value, inFlow);
    const entries = partsOf(newValue).map((part) => this.flowEntry(part));
    return isJsonList(value) ? `[${entries.join(", ")}]` : `{${entries.join(", ")}}`;
  }

  /** An unchanged scalar keeps its spelling, since writing `0644`, `yes` or a 64-bit integer anew could change it. */
  private spelling({ value, oldNode }: NewValue): string | undefined {
    const node = oldNode && resolved(oldNode);
    if (node?.kind !== "scalar" || node.style !== "plain" || !Object.is(node.value, value)) return undefined;
    const source = this.text.slice(node.start, node.end);
    return /^-?[\w.+~][\w.+-]*$/.test(source) && !node.tagged ? source : undefined;
  }

  private literal(text: string, indentation: string): string {
    const lines = text.replace(/\n$/, "").split("\n");
    return [text.endsWith("\n") ? " |" : " |-", ...lines.map((line) => line && indentation + line)].join(this.eol);
  }
}

function partsOf({ value, oldNode }: NewValue): NewValue[] {
  if (!isJsonList(value) && !isJsonObject(value)) return [];
  const written = childrenOf(oldNode);
  if (isJsonList(value)) {
    return value.map((item, index) => ({ name: undefined, value: item, oldNode: written.get(index) }));
  }
  // The old order of the keys comes first, because an object would move a key such as "8080" to the front.
  const names = new Set([...written.keys(), ...Object.keys(value)].map(String));
  return [...names]
    .filter((name) => Object.hasOwn(value, name))
    .map((name) => ({ name, value: value[name] as Json, oldNode: written.get(name) }));
}

/** Writes a map in block style. If it was read from `source`, its scalars keep their spelling. */
export function writeDocument(object: JsonObject, source?: Tree): string {
  const writer = new YamlWriter(source?.text ?? "");
  const slot = { indentation: "", allowsLiteral: true };
  return partsOf({ name: undefined, value: object, oldNode: source?.root })
    .map((entry) => writer.blockEntry(entry, slot) + writer.eol)
    .join("");
}
