import { once } from "node:events";
import type { ListenOptions, Server } from "node:net";

export const NETWORKS = ["tcp", "tcp4", "tcp6", "unix"] as const;
export type Network = (typeof NETWORKS)[number];

const EVERY_INTERFACE = { tcp: undefined, tcp4: "0.0.0.0", tcp6: "::" };

/** Reads an address as Go writes it: `:9443`, `host:9443`, `[::1]:9443`, or a socket's path. */
export function parseAddress(network: Network, address: string): ListenOptions | undefined {
  if (network === "unix") return address === "" ? undefined : { path: address };
  const match = /^(?:\[([^\]]+)\]|([^:[\]]*)):(\d+)$/.exec(address);
  if (!match || Number(match[3]) > 65535) return undefined;
  const host = match[1] || match[2] || EVERY_INTERFACE[network];
  return { host, port: Number(match[3]), ipv6Only: network === "tcp6" };
}

/** Starts listening and gives the address that was bound, in which port 0 has become a real one. */
export async function listen(server: Server, options: ListenOptions): Promise<string> {
  await once(server.listen(options), "listening");
  const bound = server.address()!;
  if (typeof bound === "string") return bound;
  return bound.family === "IPv6" ? `[${bound.address}]:${bound.port}` : `${bound.address}:${bound.port}`;
}
