// `tsc --checkJs`, less its findings in excluded files: it checks any file that is imported.
import { spawnSync } from "node:child_process";

import { UNCHECKED } from "./unchecked.js";

const tsc = spawnSync("tsc", ["--pretty", "false"], { encoding: "utf8" });
if (tsc.error) throw tsc.error;
// A finding starts with its file, and goes on in indented lines.
const findings = tsc.stdout.split(/^(?=\S)/m).filter(Boolean);
const ours = findings.filter((finding) => !UNCHECKED.includes(finding.split("(")[0]));
process.stderr.write(ours.join("") + tsc.stderr);
const crashed = tsc.status !== 0 && (findings.length === 0 || tsc.stderr !== "");
process.exitCode = ours.length > 0 || crashed ? 1 : 0;
