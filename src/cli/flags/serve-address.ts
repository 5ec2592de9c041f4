import type { ListenOptions } from "node:net";

export const NETWORKS = ["tcp", "tcp4", "tcp6", "unix"] as const;
export type Network = (typeof NETWORKS)[number];

const EVERY_INTERFACE = { tcp: undefined, tcp4: "0.0.0.0", tcp6: "::" };
const HOST_AND_PORT = /^(?:\[(?<bracketedHost>[^\]]+)\]|(?<plainHost>[^:[\]]*)):(?<port>\d+)$/;
const MAX_PORT = 65_535;

/** Reads an address as Go writes it: `:9443`, `host:9443`, `[::1]:9443`, or a socket's path. */
export function parseAddress(network: Network, address: string): ListenOptions | undefined {
  if (network === "unix") return address === "" ? undefined : { path: address };
  const parts = HOST_AND_PORT.exec(address)?.groups;
  if (!parts || Number(parts.port) > MAX_PORT) return undefined;
  const host = parts.bracketedHost || parts.plainHost || EVERY_INTERFACE[network];
  return { host, port: Number(parts.port), ipv6Only: network === "tcp6" };
}
