// Writes the exact versions that the standalone program is frozen from, and fails if a released platform lacks one.

import { execFileSync } from "node:child_process";

const LIST = "scripts/requirements.txt";
// Those of .github/workflows/release.yml, as uv names them.
const PLATFORMS = [
  "x86_64-manylinux_2_28",
  "aarch64-manylinux_2_28",
  "x86_64-pc-windows-msvc",
  "aarch64-apple-darwin",
  "x86_64-apple-darwin",
];

compile(
  ...["../pyproject.toml", "scripts/requirements.in", "--universal", `--output-file=${LIST}`],
  ...["--custom-compile-command=npm run pin", ...process.argv.slice(2)],
);
for (const platform of PLATFORMS) {
  compile(LIST, `--python-platform=${platform}`);
}

/** @param {string[]} parameters */
function compile(...parameters) {
  const common = ["pip", "compile", "--python-version=3.11", "--only-binary=:all:", "--no-annotate", "--quiet"];
  const env = { ...process.env, MACOSX_DEPLOYMENT_TARGET: "14.0" };
  execFileSync("uv", [...common, ...parameters], { env, stdio: ["ignore", "ignore", "inherit"] });
}
