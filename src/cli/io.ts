/** All that a command knows of its process, so that a test can run it in memory. */
export interface Io {
  readonly stdin: NodeJS.ReadableStream & { readonly isTTY?: boolean };
  readonly stdout: NodeJS.WritableStream;
  readonly stderr: NodeJS.WritableStream;
  readonly env: Readonly<Record<string, string | undefined>>;
}

/** What a command's module exports. It gives the exit code. */
export type Action = (args: string[], flags: never, io: Io) => Promise<number>;

/** Stops once it has more than `limit` bytes, so that endless input is refused too. */
export async function readStdin({ stdin }: Io, limit: number): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stdin) {
    chunks.push(Buffer.from(chunk));
    size += chunk.length;
    if (size > limit) break;
  }
  return Buffer.concat(chunks);
}
