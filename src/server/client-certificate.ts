import type { X509Certificate } from "node:crypto";
import type { TLSSocket } from "node:tls";

const CLIENT_AUTH = "1.3.6.1.5.5.7.3.2";
const ANY_USE = "2.5.29.37.0";

/**
 * Why a client that finished its handshake must not be served, or undefined if it may be.
 *
 * Crossplane gives its CA and every leaf the same subject, so OpenSSL takes the leaf for self-signed and never tries
 * the CA. A client that OpenSSL did not accept is therefore checked against each CA's key here.
 */
export function whyRefused(socket: TLSSocket, authorities: readonly X509Certificate[]): string | undefined {
  const certificate = socket.getPeerX509Certificate();
  if (!certificate) return "the client sent no certificate";
  if (!socket.authorized) {
    const signers = authorities.filter((authority) => authority.ca && certificate.verify(authority.publicKey));
    if (signers.length === 0) return "the client's certificate is not signed by a CA in ca.crt";
    if (signers.every(whyOutOfDate)) return `the CA of the client's certificate ${whyOutOfDate(signers[0]!)}`;
  }
  const outOfDate = whyOutOfDate(certificate);
  if (outOfDate) return `the client's certificate ${outOfDate}`;
  // Every function's server certificate comes from the same CA. Node's `keyUsage` is the extended key usage, and a
  // certificate that has none is good for any use.
  const uses = certificate.keyUsage ?? [ANY_USE];
  if (!uses.includes(CLIENT_AUTH) && !uses.includes(ANY_USE)) {
    return "the client's certificate is not for client authentication";
  }
  return undefined;
}

function whyOutOfDate({ validFrom, validTo }: X509Certificate): string | undefined {
  const now = Date.now();
  if (!(Date.parse(validFrom) <= now)) return `is not valid before ${validFrom}`;
  if (!(now <= Date.parse(validTo))) return `expired on ${validTo}`;
  return undefined;
}
