module.exports = {
  testEnvironment: "node",
  roots: ["<rootDir>/test"],
  testMatch: ["**/*.test.ts"],
  testTimeout: 60_000,
  // By default jest leaves one core free, which on a machine with two means one file at a time.
  maxWorkers: "100%",
  // Tests are compiled here, and dist/ is loaded as it is. Node can require an ES module, and jest cannot.
  transform: { "\\.ts$|@exodus.bytes.+\\.js$": ["@swc/jest", { jsc: { target: "es2023" } }] },
  transformIgnorePatterns: ["/node_modules/(?!@exodus/bytes/)"],
};
