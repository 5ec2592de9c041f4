// The long runs: huge graphs, thousands of random inputs, and waits for a real timeout.
const base = require("./jest.config");

module.exports = { ...base, testMatch: ["**/*.slow.ts"], testTimeout: 300_000 };
