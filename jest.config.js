module.exports = {
  testEnvironment: "node",
  roots: ["<rootDir>/test"],
  testMatch: ["**/*.test.ts"],
  testTimeout: 60_000,
  // Node can require an ES module, and jest cannot.
  transform: { "\\.ts$|@exodus.bytes.+\\.js$": ["@swc/jest", { jsc: { target: "es2023" } }] },
  transformIgnorePatterns: ["/node_modules/(?!@exodus/bytes/)"],
};
