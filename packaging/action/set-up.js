// Puts a `gatesh` on PATH that uses the ci profile, and describes the job to it.
"use strict";

const { execFileSync } = require("node:child_process");
const { randomUUID } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");

const input = (name) => (process.env[`INPUT_${name.toUpperCase()}`] ?? "").trim();
const run = (program, ...words) => execFileSync(program, words, { stdio: "inherit" });
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

// Returns the program's path. The .deb is the one to use on Ubuntu, for its AppArmor profile.
function install(from, folder) {
  if (!from) return execFileSync("sh", ["-c", "command -v gatesh"], { encoding: "utf8" }).trim();
  const file = path.resolve(from);
  if (file.endsWith(".deb")) {
    run(...(process.getuid() === 0 ? [] : ["sudo"]), "apt-get", "install", "-qy", file);
    return "/usr/bin/gatesh";
  }
  if (!file.endsWith(".tar.gz")) return file;
  run("tar", "-xzf", file, "-C", folder, "--strip-components=1");
  return path.join(folder, "bin/gatesh");
}

// A job in a container reaches a service by its name, and any other by the ports that it publishes.
function destinations(services) {
  return Object.entries(services ?? {}).flatMap(([name, service]) => [
    name,
    ...Object.values(service.ports ?? {}).map((port) => `localhost:${port}`),
  ]);
}

function exportVariable(name, value) {
  const end = randomUUID();
  fs.appendFileSync(process.env.GITHUB_ENV, `${name}<<${end}\n${value}\n${end}\n`);
}

function setUp() {
  const folder = fs.mkdtempSync(path.join(process.env.RUNNER_TEMP, "gatesh-"));
  const program = fs.realpathSync(install(input("from"), folder));
  if (program.startsWith(fs.realpathSync(process.env.GITHUB_WORKSPACE) + path.sep))
    throw new Error(`${program} is in the workspace, where a step could replace it`);

  // `shell:` passes flags and a script's path. Anything else is a subcommand.
  const launchers = path.join(folder, "launcher");
  fs.mkdirSync(launchers);
  const launcher = `#!/bin/sh\ncase $1 in -* | /*) set -- --profile ci "$@" ;; esac\nexec ${quoted(program)} "$@"\n`;
  fs.writeFileSync(path.join(launchers, "gatesh"), launcher, { mode: 0o755 });
  fs.appendFileSync(process.env.GITHUB_PATH, `${launchers}\n`);

  exportVariable("GATESH_JOB", randomUUID());
  exportVariable("GATESH_SERVICES", destinations(JSON.parse(input("services") || "{}")).join(" ") || ",");
  if (input("policy")) exportVariable("GATESH_POLICY", input("policy"));
  if (input("learn") === "true") exportVariable("GATESH_LEARN", "1");
  fs.appendFileSync(process.env.GITHUB_STATE, "ready=1\n");
}

try {
  setUp();
} catch (problem) {
  console.log(`::error::gatesh could not be set up: ${JSON.stringify(problem.message)}`);
  process.exitCode = 1;
}
