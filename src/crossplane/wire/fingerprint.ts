import { randomInt } from "node:crypto";
import type { Reader } from "./reader";
import { TAG } from "./tags";

/** Chosen at start, so that nobody can prepare two schemas with the same fingerprint. */
const SEED_A = randomInt(2 ** 31);
const SEED_B = randomInt(2 ** 31);

const ODD_A = 0x9e3779b1 | 0;
const ODD_B = 0x85ebca6b | 0;

/** A 64-bit hash of an encoded Struct that does not depend on the order of any object's keys. It decodes nothing. */
export class Fingerprint {
  private a = SEED_A;
  private b = SEED_B;
  private readonly words: DataView;

  constructor(private readonly reader: Reader) {
    const { buffer, byteOffset, length } = reader.bytes;
    this.words = new DataView(buffer, byteOffset, length);
  }

  toString(): string {
    return `${this.a},${this.b}`;
  }

  /** Hashes each field on its own and adds the hashes up, so that their order does not matter. */
  struct(end: number, depth: number): this {
    const { reader, a, b } = this;
    reader.checkDepth(depth);
    let sumA = 0;
    let sumB = 0;
    while (reader.at < end) {
      this.a = SEED_A;
      this.b = SEED_B;
      const tag = reader.tag(end);
      if (tag === TAG.structField) this.entry(reader.enter(end), depth);
      else reader.skip(tag, end);
      this.word(this.b);
      this.word(this.a);
      sumA = (sumA + this.a) | 0;
      sumB = (sumB + this.b) | 0;
    }
    this.a = a;
    this.b = b;
    this.word(sumA);
    this.word(sumB);
    return this;
  }

  private entry(end: number, depth: number): void {
    const { reader } = this;
    while (reader.at < end) {
      const tag = reader.tag(end);
      if (tag === TAG.value) this.value(reader.enter(end), depth);
      else this.plain(tag, end);
    }
  }

  private value(end: number, depth: number): void {
    const { reader } = this;
    this.word(end - reader.at);
    while (reader.at < end) {
      const tag = reader.tag(end);
      this.word(tag);
      if (tag === TAG.struct) this.struct(reader.enter(end), depth + 1);
      else if (tag === TAG.list) this.list(reader.enter(end), depth + 1);
      else this.plain(tag, end);
    }
  }

  private list(end: number, depth: number): void {
    const { reader } = this;
    reader.checkDepth(depth);
    while (reader.at < end) {
      const tag = reader.tag(end);
      if (tag === TAG.listItem) this.value(reader.enter(end), depth);
      else reader.skip(tag, end);
    }
  }

  /** Hashes the bytes of a field that has no nested fields, including its length. */
  private plain(tag: number, end: number): void {
    const { reader, words } = this;
    let { at } = reader;
    reader.skip(tag, end);
    const stop = reader.at;
    // Nearly all of a schema's bytes pass through this loop. For speed it takes eight at a time, four for each half of
    // the hash, and keeps the halves in local variables.
    let { a, b } = this;
    for (; at + 8 <= stop; at += 8) {
      a = Math.imul(a ^ words.getInt32(at, true), ODD_A);
      b = Math.imul(b ^ words.getInt32(at + 4, true), ODD_B);
      a = ((a ^ (a >>> 15)) + b) | 0;
      b = ((b ^ (b >>> 13)) + a) | 0;
    }
    this.a = a;
    this.b = b;
    for (; at + 4 <= stop; at += 4) this.word(words.getInt32(at, true));
    let rest = 0;
    for (; at < stop; at++) rest = (rest << 8) | words.getUint8(at);
    this.word(rest);
  }

  private word(word: number): void {
    const a = Math.imul(this.a ^ word, ODD_A);
    const b = Math.imul(this.b + word, ODD_B);
    this.a = ((a ^ (a >>> 15)) + b) | 0;
    this.b = b ^ (b >>> 13);
  }
}
