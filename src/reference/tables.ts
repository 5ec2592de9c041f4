import type { Tables } from "./entry";
import { COLLECTIONS } from "./topics/collections";
import { CORE } from "./topics/core";
import { ENCODINGS } from "./topics/encodings";
import { NETWORK } from "./topics/network";
import { NUMBERS } from "./topics/numbers";
import { TEXT } from "./topics/text";
import { TIME } from "./topics/time";

/** `npm run generate` writes these into docs/functions.md. */
export const TABLES: Tables = { ...CORE, ...TEXT, ...COLLECTIONS, ...TIME, ...ENCODINGS, ...NUMBERS, ...NETWORK };
