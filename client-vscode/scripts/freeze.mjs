// Freezes the Python program into a folder that needs no Python.

import { execFileSync } from "node:child_process";
import { lstatSync } from "node:fs";
import { cp, readdir } from "node:fs/promises";
import * as path from "node:path";

const WINDOWS = process.platform === "win32";
const LINUX = process.platform === "linux";
// Only `train` and the papers' experiments use scikit-learn and CRFsuite. The rest is reached by imports that no command makes.
const UNUSED = [
  ...["sklearn", "sklearn_crfsuite", "pycrfsuite", "narwhals", "threadpoolctl", "tabulate", "tqdm", "setuptools"],
  ...["integrate", "interpolate", "io", "ndimage", "signal", "stats"].map((name) => `scipy.${name}`),
  ...["lxml.html", "lxml.isoschematron", "lxml.objectify", "openai.resources", "sqlite3", "tkinter"],
];
// A library may import its own modules by name, which the freezer cannot follow, so each is taken whole.
// PyInstaller's own hooks know what these large ones need, and openai's chat client is reached by plain imports.
const TAKEN_IN_PART = ["lxml", "numpy", "openai", "scipy"];

/**
 * @param {string} work an empty folder to build in
 * @param {string} destination
 */
export async function freeze(work, destination) {
  // A new environment holds only what Merihari depends on, so no training extra can slip into the package.
  const environment = path.join(work, "venv");
  const python = path.join(environment, WINDOWS ? "Scripts" : "bin", "python");
  run(process.env.PYTHON ?? (WINDOWS ? "python" : "python3"), "-m", "venv", environment);
  const install = ["-I", "-m", "pip", "install", "--quiet", "--no-compile", "--no-deps"];
  run(python, ...install, "--only-binary=:all:", "--requirement=scripts/requirements.txt");
  run(python, ...install, "--no-build-isolation", path.resolve(".."));
  // It fails if the list has fallen behind pyproject.toml.
  run(python, "-I", "-m", "pip", "check");
  const libraries = execFileSync(python, ["-I", "scripts/libraries.py"], { encoding: "utf8" }).trim().split(/\s+/);
  const takenWhole = libraries.filter((name) => !UNUSED.includes(name) && !TAKEN_IN_PART.includes(name));
  run(
    python,
    ...["-I", "-m", "PyInstaller", path.resolve("scripts/launcher.py"), "--name=merihari", "--onedir", "--log-level=WARN"],
    ...["--specpath", work, "--workpath", path.join(work, "analysis"), "--distpath", work],
    ...takenWhole.map((name) => `--collect-submodules=${name}`),
    // The libraries' licences are in their metadata.
    ...["--collect-data=merihari", "--recursive-copy-metadata=merihari"],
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
  run(python, "-I", "scripts/try_program.py", path.join(destination, WINDOWS ? "merihari.exe" : "merihari"));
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
