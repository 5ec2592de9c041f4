const base = require("../../jest.config");

module.exports = { ...base, roots: ["<rootDir>"], testMatch: ["**/*.e2e.ts"], testTimeout: 300_000, verbose: true };
