import type { Env } from "../registry";
import { SourceError } from "./source-error";

export type { Env };

export interface Surroundings {
  readonly env: Env;
  /** No registry is asked and git is not run, so an address must be pinned and cached. */
  readonly onlyCached?: boolean;
  /** Is told the path of each module and lock on this machine before it is read, even if nothing is there. */
  readonly onLookFor?: (path: string) => void;
  warn(message: string): void;
}

/** Comes before each call of a registry and each run of git. */
export function checkMayDownload({ onlyCached }: Pick<Surroundings, "onlyCached">): void {
  if (onlyCached) throw new SourceError("It is not pinned and downloaded yet. Run resourcegraph bundle on this file.");
}
