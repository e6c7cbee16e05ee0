// Notes which source this build was made from, for the evidence to name.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";

const hash = createHash("sha256");
const paths = readdirSync("src", { recursive: true }).map((name) => `src/${name.replaceAll("\\", "/")}`);
for (const path of paths.filter((each) => statSync(each).isFile() && !each.includes("__pycache__")).sort()) {
  hash.update(`${createHash("sha256").update(readFileSync(path)).digest("hex")}  ${path}\n`);
}

// Without a .git of its own, git would describe whatever repository lies around this folder.
const described = ["describe", "--always", "--abbrev=40", "--dirty", "--exclude=*"];
const commit = (existsSync(".git") && spawnSync("git", described, { encoding: "utf8" }).stdout?.trim()) || null;

mkdirSync("dist/bundled", { recursive: true });
writeFileSync(
  "dist/bundled/origin.json",
  JSON.stringify({ source: `ni:///sha-256;${hash.digest("base64url")}`, commit }),
);
