#!/usr/bin/env node
import { run } from "./program";

// A reader such as `head` may close the pipe early. The command still runs to its end, so that its exit code is right.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

void run(process.argv.slice(2), process).then((code) => {
  process.exitCode = code;
});
