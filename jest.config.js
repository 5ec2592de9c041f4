module.exports = {
  testEnvironment: "node",
  roots: ["<rootDir>/test"],
  testMatch: ["**/*.test.ts"],
  testTimeout: 60_000,
  transform: { "\\.ts$": ["@swc/jest", { jsc: { target: "es2023" } }] },
};
