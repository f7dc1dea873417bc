// Builds the VSIX. With --standalone it holds the whole program too, frozen for this platform.

import { cp, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import * as path from "node:path";
import { parseArgs } from "node:util";

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

import manifest from "../package.json" with { type: "json" };
import { freeze } from "./freeze.mjs";

const LARGEST_BYTES = 190e6;
const CONTENTS = ["package.json", "package.nls.json", "package.nls.ja.json", "README.md", "l10n", "media", "../LICENSE"];

const { values: options } = parseArgs({
  options: { standalone: { type: "boolean" }, "pictures-url": { type: "string" } },
});
const target = options.standalone ? `${process.platform}-${process.arch}` : undefined;
const packagePath = path.resolve(`${[manifest.name, target, manifest.version].filter(Boolean).join("-")}.vsix`);
// Each package is laid out afresh in a folder of its own, so the plain one can never pick up a server.
const work = path.resolve("build", target ?? "plain");
const stage = path.join(work, "extension");

await rm(work, { recursive: true, force: true });
for (const name of CONTENTS) {
  await cp(name, path.join(stage, path.basename(name)), { recursive: true });
}
await writeFile(path.join(stage, ".vscodeignore"), "media/icon.svg\n");
await bundle();
await build({ entryPoints: ["src/outline/page.ts"], outdir: path.join(stage, "dist"), bundle: true, minify: true });
if (options.standalone) {
  await freeze(work, path.join(stage, "server"));
}
await createVSIX({
  cwd: stage,
  packagePath,
  target,
  dependencies: false,
  allowMissingRepository: true,
  // The marketplace shows only pictures that it can fetch.
  baseImagesUrl: options["pictures-url"],
  rewriteRelativeLinks: options["pictures-url"] !== undefined,
});
await rm(work, { recursive: true });

const { size } = await stat(packagePath);
if (size > LARGEST_BYTES) {
  throw new Error(`${packagePath} has ${String(size)} bytes; the limit is ${String(LARGEST_BYTES)}`);
}

/** The client as one file, with the licences of the libraries inside it. */
async function bundle() {
  const { metafile } = await build({
    entryPoints: ["src/extension.ts"],
    outfile: path.join(stage, manifest.main),
    bundle: true,
    minify: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
    metafile: true,
  });
  const libraries = Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
  const notices = [];
  for (const library of new Set(libraries)) {
    for (const name of (await readdir(library)).filter((file) => /^licen[cs]e/i.test(file))) {
      notices.push(`== ${path.basename(library)} ==\n\n${await readFile(path.join(library, name), "utf8")}`);
    }
  }
  await writeFile(path.join(stage, "ThirdPartyNotices.txt"), notices.join("\n"));
}
