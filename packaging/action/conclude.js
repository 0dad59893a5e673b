// After the job's last step: posts the report as the job summary, and clears the job's state away.
"use strict";

const { execFileSync } = require("node:child_process");
const fs = require("node:fs");

const gatesh = (...words) =>
  execFileSync("gatesh", words, { cwd: process.env.GITHUB_WORKSPACE, encoding: "utf8", maxBuffer: Infinity });

if (process.env.STATE_ready) {
  // First, so that the report has what background jobs did.
  gatesh("stop");
  let summary = gatesh("report", "--format", "markdown");
  // Indented, since no text can end such a block early.
  if (process.env.GATESH_LEARN === "1")
    summary += `\n## The policy that this job needs\n\n${gatesh("job", "policy").replace(/^/gm, "    ")}\n`;
  fs.appendFileSync(process.env.GITHUB_STEP_SUMMARY, summary);
  gatesh("job", "end");
}
