// node build.mjs PACKAGES OUT: bundles each src/NAME.ts into OUT, compressed. PACKAGES is the folder with node_modules.

import { createHash } from "node:crypto";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join, resolve } from "node:path";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

const [packages, out] = argv.slice(2).map((folder) => resolve(folder));
const sources = fileURLToPath(new URL("src", import.meta.url));
const require = createRequire(join(packages, "package.json"));

/** Univer's hyphenation dictionaries serve only its word processor, and would add 5 MB. */
const withoutHyphenation = {
  name: "without-hyphenation",
  /** @param {import("esbuild").PluginBuild} build */
  setup(build) {
    build.onLoad({ filter: /engine-render.*doc-skeleton.*\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/^\s*\["[\w-]+"\]: \(\) => import\(.*$/gm, ""),
    }));
  },
};

/** @type {import("esbuild")} */
const esbuild = require("esbuild");
const { outputFiles, metafile } = await esbuild.build({
  entryPoints: readdirSync(sources).filter((name) => /(?<!\.d)\.ts$/.test(name)).map((name) => join(sources, name)),
  absWorkingDir: packages,
  nodePaths: [join(packages, "node_modules")],
  outdir: out,
  write: false,
  metafile: true,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  charset: "utf8",
  legalComments: "none",
  define: { "process.env.NODE_ENV": '"production"' },
  plugins: [withoutHyphenation],
});

/** The licence of each package that has code in the bundle. */
function notices() {
  const folders = Object.keys(metafile.inputs).flatMap((path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  const sections = [...new Set(folders)].sort().map((relative) => {
    const folder = resolve(packages, relative);
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
    return [`======== ${name} ${version} (${license})`, ...texts.map((file) => readFileSync(join(folder, file), "utf8"))];
  });
  return ["The pages of sheetlab contain the following work of others.", ...sections.flat()].join("\n\n");
}

const version = createHash("sha256");
for (const { path, text } of [...outputFiles, { path: "notices.txt", text: notices() }]) {
  writeFileSync(join(out, `${basename(path)}.gz`), gzipSync(text));
  version.update(text);
}
writeFileSync(join(out, "version"), version.digest("hex").slice(0, 12));
writeFileSync(join(out, "functions"), [...require("@univerjs/engine-formula").ALL_IMPLEMENTED_FUNCTIONS_SET].join(" "));
