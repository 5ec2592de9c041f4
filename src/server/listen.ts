import { once } from "node:events";
import type { ListenOptions, Server } from "node:net";

/** Starts listening, and gives the address that was bound. If port 0 was asked for, it has the real port. */
export async function listen(server: Server, options: ListenOptions): Promise<string> {
  await once(server.listen(options), "listening");
  const bound = server.address()!;
  if (typeof bound === "string") return bound;
  return bound.family === "IPv6" ? `[${bound.address}]:${bound.port}` : `${bound.address}:${bound.port}`;
}
