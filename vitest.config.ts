import { defineConfig } from "vitest/config";

const setupFiles = ["src/late-tiering.ts"];
// Tests stay on loopback, whatever proxy the machine has. Those that run outside programs may need it for the rest.
const unproxied = Object.fromEntries(
  ["http_proxy", "https_proxy", "all_proxy", "no_proxy"]
    .flatMap((name) => [name, name.toUpperCase()])
    .map((name) => [name, ""]),
);
const env = { no_proxy: [process.env.no_proxy ?? process.env.NO_PROXY ?? [], "localhost,127.0.0.1"].flat().join(",") };
const outside = { setupFiles, env, testTimeout: 300_000, hookTimeout: 300_000 };

export default defineConfig({
  test: {
    // The default spares a core, which on two cores doubles the time.
    maxWorkers: "100%",
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/conformance/**", "test/systems/real/**"],
          setupFiles,
          // Nor do they see the systems that this machine has installed.
          env: { ...unproxied, ASSAY_SYSTEMS: "/dev/null/systems" },
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      { test: { name: "conformance", include: ["test/conformance/**/*.test.ts"], ...outside } },
      { test: { name: "systems", include: ["test/systems/real/**/*.test.ts"], ...outside } },
    ],
  },
});
