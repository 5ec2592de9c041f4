// Given to `node --require`, this lists every module that the process loaded, on a pipe that the test reads.
const { writeFileSync } = require("node:fs");

const PIPE_AFTER_STDERR = 3;

process.on("exit", () => writeFileSync(PIPE_AFTER_STDERR, Object.keys(require.cache).join("\n").replaceAll("\\", "/")));
