const { setTimeout: sleep } = require("node:timers/promises");

/** Polls until `check` stops throwing, and gives its result. A timeout says what was awaited and what was last wrong. */
async function until(what, check, { timeoutMs = 45_000, everyMs = 150 } = {}) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw new Error(`Waited ${timeoutMs / 1000} s for ${what}.\n\n${error.message}`);
    }
    await sleep(everyMs);
  }
}

module.exports = { until };
