import { Failure } from "../faults";
import { INT, STRING } from "../types";
import { textCost } from "./costs";
import { fn, type Overload } from "./declare";
import { digest } from "./hash";

export const RANDOM: readonly Overload[] = [
  fn("random.seededString", [INT, STRING], STRING, (budget, length, seed) => {
    if (length <= 0n) return new Failure("the length given to random.seededString() must be positive");
    budget.spend(textCost(Number(length)));
    const hash = digest(budget, "sha256", seed);
    let period = "";
    for (let offset = 0; offset < hash.length; offset += 4) period += (hash.readUInt32BE(offset) % 36).toString(36);
    // function-kro's text repeats every 8 characters, and live resources are named after it.
    return "".padEnd(Number(length), period);
  }),
  fn("random.seededInt", [INT, INT, STRING], INT, (budget, min, max, seed) => {
    if (min >= max) return new Failure("the minimum given to random.seededInt() must be less than its maximum");
    return min + (digest(budget, "sha256", seed).readBigUInt64BE(0) % (max - min));
  }),
];
