// Stands in for mvn, python3, npm and micromamba, by its first argument. CLIENT_LOG gets each call, and CLIENT_DOES
// makes it fail with those words, or wait until the file CLIENT_GO exists.
import { appendFileSync, copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const [program, ...args] = process.argv.slice(2);
const { CLIENT_LOG, CLIENT_DOES, CLIENT_GO, CLIENT_BYTES = "bytes", PATH } = process.env;
const after = (option) => args[args.indexOf(option) + 1];
const packages = args.slice(args.indexOf("--") + 1);

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

if (program === "mvn") {
  const [, artifact, version] = /<dependency>.*?<artifactId>(.*?)<.*?<version>(.*?)</.exec(
    readFileSync("pom.xml", "utf8"),
  );
  write(`copied/${artifact}-${version}.jar`, CLIENT_BYTES);
} else if (program === "python3" && args.includes("venv")) {
  mkdirSync(join(args.at(-1), "bin"), { recursive: true });
  copyFileSync(join(PATH, "python3"), join(args.at(-1), "bin", "python"));
} else if (program === "python3" && args.includes("download")) {
  for (const each of packages) write(join(after("--dest"), `${each.replace("==", "-")}.whl`), CLIENT_BYTES);
} else if (program === "npm") {
  const locked = { "": {}, "node_modules/of-another-platform": { version: "1.0.0", integrity: "sha512-other" } };
  for (const [, name, wanted] of packages.map((each) => /(.+)@(.+)/.exec(each))) {
    const version = /^\d+\.\d+$/.test(wanted) ? `${wanted}.9` : wanted;
    const folder = join(after("--prefix"), "node_modules", name);
    write(join(folder, "package.json"), JSON.stringify({ version }));
    write(join(folder, "install.js"), 'require("fs").writeFileSync(__dirname + "/set-up", "")');
    locked[`node_modules/${name}`] = { version, integrity: `sha512-${CLIENT_BYTES}` };
  }
  write(join(after("--prefix"), "package-lock.json"), JSON.stringify({ packages: locked }));
} else if (program === "micromamba") {
  write(join(after("--prefix"), "conda-meta/one.json"), JSON.stringify({ fn: "one.conda", sha256: CLIENT_BYTES }));
}

appendFileSync(CLIENT_LOG, `${JSON.stringify({ pid: process.pid, program, args })}\n`);
if (CLIENT_DOES === "wait") {
  for (let turn = 0; turn < 2000 && !existsSync(CLIENT_GO); turn++) await sleep(30);
} else if (CLIENT_DOES) {
  console.error(CLIENT_DOES);
  process.exit(1);
}
