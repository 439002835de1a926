// Bundles src/ into the Python package. Names carry a hash, so browsers may keep them for ever.
import { mkdirSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import { build } from "esbuild";

const here = dirname(fileURLToPath(import.meta.url));
const bundle = join(here, "../ardoise/web/bundle");

const filesOf = (folder, suffix) => readdirSync(folder).filter((name) => name.endsWith(suffix)).sort();

/** Finds the scripts and styles of src/kinds and src/pages, so that adding one edits no list. */
const folders = {
  name: "folders",
  setup(plugin) {
    plugin.onResolve({ filter: /^(kinds|pages):/ }, ({ path }) => ({ path, namespace: "folders" }));
    plugin.onLoad({ filter: /./, namespace: "folders" }, ({ path }) => {
      const [folder, wanted] = path.split(":");
      const resolveDir = join(here, "src", folder);
      if (wanted === "styles") {
        const imports = filesOf(resolveDir, ".css").map((name) => `@import "./${name}";`);
        return { contents: imports.join("\n"), loader: "css", resolveDir };
      }
      const loaders = filesOf(resolveDir, ".js").map((name) => `"${basename(name, ".js")}": () => import("./${name}")`);
      return { contents: `export default {${loaders}};`, resolveDir };
    });
  },
};

/** KaTeX lists each font in three formats; every browser that runs our modules reads woff2. */
const woff2Only = {
  name: "woff2-only",
  setup(plugin) {
    plugin.onLoad({ filter: /katex\.css$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/, url\([^)]+\.(woff|ttf)\) format\("\w+"\)/g, ""),
      loader: "css",
    }));
  },
};

function licences(inputs) {
  const folders = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const notices = [...folders].sort().map((folder) => {
    const file = readdirSync(join(here, folder)).find((name) => /^licen[cs]e/i.test(name));
    return `${folder.split("node_modules/").pop()}\n\n${readFileSync(join(here, folder, file), "utf8")}`;
  });
  // What PDF.js itself brings from elsewhere.
  for (const name of ["standard_fonts/LICENSE_FOXIT", "wasm/LICENSE_JBIG2", "wasm/LICENSE_PDFJS_JBIG2", "wasm/LICENSE_OPENJPEG", "wasm/LICENSE_PDFJS_OPENJPEG"]) {
    notices.push(`pdfjs-dist/${name}\n\n${readFileSync(join(here, "node_modules/pdfjs-dist", name), "utf8")}`);
  }
  return notices.join("\n\n");
}

function manifest(outputs) {
  const entries = Object.entries(outputs).filter(([, { entryPoint }]) => /^src\/[^/]+$/.test(entryPoint ?? ""));
  return JSON.stringify(Object.fromEntries(entries.map(([path, { entryPoint }]) => [basename(entryPoint), basename(path)])));
}

const { outputFiles, metafile } = await build({
  absWorkingDir: here,
  entryPoints: ["src/main.js", "src/main.css", "src/preview.js", "src/frame.js", "src/frame.css", "src/icon.svg"],
  outdir: bundle,
  entryNames: "[name]-[hash]",
  chunkNames: "[name]-[hash]",
  loader: { ".woff2": "file", ".svg": "copy", ".worker.min.mjs": "file", ".wasm": "file", ".pfb": "file" },
  plugins: [folders, woff2Only],
  target: ["chrome100", "firefox100", "safari15.4"],
  format: "esm",
  bundle: true,
  splitting: true,
  minify: true,
  metafile: true,
  write: false,
});

const files = new Map([["LICENSES.txt", licences(Object.keys(metafile.inputs))]]);
for (const { path, contents } of outputFiles) {
  files.set(basename(path), contents);
  if (/\.(m?js|css)$/.test(path)) files.set(`${basename(path)}.gz`, gzipSync(contents, { level: 9 }));
}
// The manifest comes last, so that a running server never names a file that is not there yet.
files.set("manifest.json", manifest(metafile.outputs));

mkdirSync(bundle, { recursive: true });
for (const [name, contents] of files) {
  const unfinished = join(bundle, `.${process.pid}`);
  writeFileSync(unfinished, contents);
  renameSync(unfinished, join(bundle, name));
}
for (const name of readdirSync(bundle)) {
  if (!files.has(name) && !name.startsWith(".")) rmSync(join(bundle, name), { force: true });
}
