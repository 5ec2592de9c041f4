// Modules are known by their real paths, so every file is. The editor and an import may name a file that is not there yet.
import { existsSync, realpathSync } from "node:fs";
import { join, parse, sep } from "node:path";
import { fileURLToPath } from "node:url";

/** A text that is no file of this machine goes by its URI. */
export function fileNameOf(uri: string): string {
  try {
    const path = fileURLToPath(uri);
    return path.includes("\0") ? uri : realPathOf(path);
  } catch {
    // It has another scheme, or a host.
    return uri;
  }
}

/** An absolute path with no links in it. */
export function realPathOf(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  const folder = nearestFolderAbove(path);
  return join(realpathSync(folder), path.slice(folder.length));
}

/** The deepest folder that exists on the way to an absolute path. */
export function nearestFolderAbove(path: string): string {
  const { root, dir } = parse(path);
  let folder = root;
  for (const name of dir.slice(root.length).split(sep)) {
    if (!isReachableFolder(join(folder, name))) break;
    folder = join(folder, name);
  }
  return folder;
}

export const isReachableFolder = (path: string): boolean => existsSync(join(path, sep));
