// Freezes the Python program into a folder that needs no Python.

import { execFileSync } from "node:child_process";
import { lstatSync } from "node:fs";
import { cp, readdir } from "node:fs/promises";
import * as path from "node:path";

const WINDOWS = process.platform === "win32";
const LINUX = process.platform === "linux";
// Only `train` and `evaluate` use scikit-learn and CRFsuite. The rest is reached by imports that no command makes.
const UNUSED = [
  ...["sklearn", "sklearn_crfsuite", "pycrfsuite", "narwhals", "threadpoolctl", "tabulate", "tqdm", "setuptools"],
  ...["integrate", "interpolate", "io", "ndimage", "signal", "stats"].map((name) => `scipy.${name}`),
  ...["lxml.html", "lxml.isoschematron", "lxml.objectify", "sqlite3", "tkinter"],
];

/**
 * @param {string} work an empty folder to build in
 * @param {string} destination
 */
export async function freeze(work, destination) {
  // A new environment holds only what Merihari depends on, so no training extra can slip into the package.
  const environment = path.join(work, "venv");
  const python = path.join(environment, WINDOWS ? "Scripts" : "bin", "python");
  run(process.env.PYTHON ?? (WINDOWS ? "python" : "python3"), "-m", "venv", environment);
  run(python, "-m", "pip", "install", "--quiet", "--no-compile", "pyinstaller>=6.22,<7", path.resolve(".."));
  run(
    python,
    ...["-I", "-m", "PyInstaller", path.resolve("scripts/launcher.py"), "--name=merihari", "--onedir", "--log-level=WARN"],
    ...["--specpath", work, "--workpath", path.join(work, "analysis"), "--distpath", work],
    // Commands are imported by name, and the libraries' licences are in their metadata.
    ...["--collect-submodules=merihari", "--collect-data=merihari", "--recursive-copy-metadata=merihari"],
    // python-docx opens its templates by way of docx/parts/.., so that folder must exist too.
    "--collect-all=docx",
    ...UNUSED.map((name) => `--exclude-module=${name}`),
    // A frozen program ignores PYTHONIOENCODING, and the client reads UTF-8.
    "--python-option=X utf8",
  );
  await cp(path.join(work, "merihari"), destination, { recursive: true, dereference: true, filter: isNeeded });
  if (LINUX) {
    await stripInterpreter(destination);
  }
  // A library that the freezer missed fails the build here, on every platform.
  const program = path.join(destination, "merihari");
  run(program, "check", "media/sample.md");
  for (const command of ["emphasize", "learn", "serve"]) {
    execFileSync(program, [command, "--help"], { stdio: ["ignore", "ignore", "inherit"] });
  }
}

/** @param {string} file */
function isNeeded(file) {
  // A VSIX cannot hold links. On Linux they only repeat libraries that the loader finds anyway.
  const repeated = LINUX && lstatSync(file).isSymbolicLink();
  // It records the folder that the package was built in.
  return !repeated && path.basename(file) !== "direct_url.json";
}

/**
 * Only Python's own binaries: stripping numpy's breaks them.
 * @param {string} folder
 */
async function stripInterpreter(folder) {
  const files = await readdir(folder, { recursive: true });
  const binaries = files.filter((file) => /libpython[^/]*\.so|lib-dynload\/.*\.so$/.test(file));
  run("strip", "--strip-debug", ...binaries.map((file) => path.join(folder, file)));
}

/**
 * @param {string} program
 * @param {string[]} parameters
 */
function run(program, ...parameters) {
  execFileSync(program, parameters, { stdio: "inherit" });
}
