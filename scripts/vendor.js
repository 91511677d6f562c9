// Some libraries weigh 200 MB as packages, of which Lookout runs a few. The build copies just that code into dist/vendor.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { build } from 'esbuild';

const FOLDER = 'dist/vendor';
const IS_VENDORED = /^(?:onnxruntime-web|drizzle-orm|zod|@modelcontextprotocol\/[\w-]+)(?:\/|$)/;
const WASM = ['ort-wasm-simd-threaded.mjs', 'ort-wasm-simd-threaded.wasm'];
/** Bundled CommonJS code still calls `require` for Node's own modules. */
const BANNER =
  "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);";

const imported = new Set();
const fileOf = (specifier) => specifier.replace(/\.js$/, '').replace('@', '').replaceAll('/', '-');

/** Leaves every import as it is, but those of a vendored library, which it points at the copy. */
export const pointAtVendor = {
  name: 'point-at-vendor',
  setup({ onResolve }) {
    onResolve({ filter: /./ }, ({ kind, path, importer }) => {
      if (kind === 'entry-point') return undefined;
      if (!IS_VENDORED.test(path)) return { path, external: true };
      imported.add(path);
      const up = relative(dirname(importer), 'src').replaceAll('\\', '/') || '.';
      return { path: `${up}/vendor/${fileOf(path)}.js`, external: true };
    });
  },
};

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(join(folder, file), 'utf8'))].join(
    '\n\n',
  );
}

export async function buildVendor() {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const { metafile } = await build({
    entryPoints: [...imported].map((specifier) => ({ in: specifier, out: fileOf(specifier) })),
    outdir: FOLDER,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: Object.keys(dependencies),
    banner: { js: BANNER },
    metafile: true,
    logLevel: 'error',
  });
  for (const file of WASM) cpSync(`node_modules/onnxruntime-web/dist/${file}`, `${FOLDER}/${file}`);
  const packages = new Set(
    Object.keys(metafile.inputs).map((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0]),
  );
  writeFileSync(`${FOLDER}/LICENSES.txt`, [...packages].filter(Boolean).sort().map(licenceOf).join('\n\n---\n\n'));
}
