import type * as Re2 from "re2js";
import type { Budget } from "../budget";
import { Failure } from "../faults";
import { BoundedCache } from "./bounded-cache";
import { classCost, estimateSize, respellForRe2js } from "./go/pattern-syntax";

/** Compiling has a fixed cost, and one for each character of the pattern and each instruction that it becomes. */
const COMPILE_COST = 1000;
const INSTRUCTION_COST = 60;
/** Parsing takes quadratic time at worst, so each character also pays for the length of the whole pattern. */
const PARSED_CHARACTERS_PER_UNIT = 32;

const INSTRUCTIONS_RUN_PER_UNIT = 2;
/** Keeping track of this many groups doubles the cost of each step. */
const GROUPS_PER_EXTRA_STEP = 8;
const MATCH_COST = 20;
/** Before each search in a short text, re2js clears a table that has a bit for each instruction at each position. */
const TABLE_STEPS_CLEARED_PER_UNIT = 256;
const MAX_TABLE_CLEARING_COST = 32;

/** About how much memory a compiled pattern keeps for each unit that compiling it cost. */
const BYTES_KEPT_PER_UNIT = 16;
/** re2js lets the states that it learns while matching grow to 8 MiB for each pattern. */
const MAX_STATE_BYTES = 128 * 1024;
const CACHE_BYTES = 32 * 1024 * 1024;

/** For the whole match and then each group, its start and end; both are -1 for a group that took no part. */
export type Match = readonly number[];

type Engine = ReturnType<Re2.RE2JS["re2"]>;

/** The internal object through which re2js reads text. Its public API has no way to meter or to stop a search. */
interface Input {
  step(position: number): number;
  hasString(...args: unknown[]): boolean;
  hasAnyString(...args: unknown[]): boolean;
}

/** A compiled RE2 pattern that charges for its work. */
export class Pattern {
  readonly groupCount: number;
  /** What one character of text costs at worst, when every instruction is live. */
  private readonly stepCost: number;

  constructor(private readonly engine: Engine) {
    this.groupCount = engine.numberOfCapturingGroups();
    this.stepCost = engine.numberOfInstructions() / INSTRUCTIONS_RUN_PER_UNIT;
  }

  test(budget: Budget, text: string): boolean {
    budget.spend((text.length + 1) * this.stepCost);
    return this.engine.match(text);
  }

  /**
   * Gives at most `limit` matches, or all when it is negative. One search takes linear time, but each search may read
   * to the end of the text before it settles on a short match, so finding all can take quadratic time. Few patterns do
   * that, and charging for the worst case would refuse ordinary ones. So each character is charged when re2js reads it.
   */
  findAll(budget: Budget, text: string, limit: number): readonly Match[] {
    const { engine } = this;
    const stepCost = this.stepCost * (1 + this.groupCount / GROUPS_PER_EXTRA_STEP);
    const clearingCost = Math.min(
      (text.length * this.stepCost) / TABLE_STEPS_CLEARED_PER_UNIT,
      MAX_TABLE_CLEARING_COST,
    );
    const allMatches = (input: Input): Match[] => {
      const step = input.step.bind(input);
      input.step = (position) => {
        budget.spend(stepCost);
        return step(position);
      };
      // These two only let a search give up early. They would read the rest of the text without being charged.
      input.hasString = () => true;
      input.hasAnyString = () => true;
      return engine.allMatches(input, limit, (match: Match) => {
        budget.spend(MATCH_COST + match.length + clearingCost);
        return match;
      });
    };
    budget.spend(MATCH_COST + text.length);
    // re2js wraps the text in an `Input` and passes that to `this.allMatches`, which is the only way to get hold of it.
    return engine.findAllSubmatchIndex.call({ allMatches }, text, limit) ?? [];
  }
}

const patterns = new BoundedCache<Pattern>(CACHE_BYTES);

export function compilePattern(budget: Budget, source: string): Pattern | Failure {
  budget.spendOnText(source.length);
  return patterns.get(source) ?? compileAndCache(budget, source);
}

function compileAndCache(budget: Budget, source: string): Pattern | Failure {
  budget.spend(COMPILE_COST + source.length * (INSTRUCTION_COST + source.length / PARSED_CHARACTERS_PER_UNIT));
  const cost = estimateSize(source) * INSTRUCTION_COST + classCost(source);
  budget.spend(cost);
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- it is slow to load, and most graphs have no pattern
  const { RE2JS, RE2JSSyntaxException } = require("re2js") as typeof Re2;
  let engine: Engine;
  try {
    engine = RE2JS.compile(respellForRe2js(source)).re2();
  } catch (error) {
    // The description names the kind of mistake; the message would quote the pattern too.
    const reason = error instanceof RE2JSSyntaxException ? error.getDescription() : "it is too complex";
    return new Failure(`the pattern is not valid RE2: ${reason}`);
  }
  // `RE2JS.compile` has no option for this limit.
  engine.dfa.memBudget = MAX_STATE_BYTES;
  engine.dfa.stateBudget = MAX_STATE_BYTES;
  const pattern = new Pattern(engine);
  patterns.set(source, pattern, MAX_STATE_BYTES + cost * BYTES_KEPT_PER_UNIT);
  return pattern;
}
