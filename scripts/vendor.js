// The ONNX runtime weighs 145 MB as a package, most of it for browsers. The build copies what Lookout runs.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';

const FOLDER = 'dist/vendor';
const RUNTIME = 'onnxruntime-web';
const WASM = `node_modules/${RUNTIME}/dist/ort-wasm-simd-threaded`;
/** Its program is kept compressed, which takes 10 MB off an install. */
const ENTRY = `
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { env } from '${RUNTIME}';
export * from '${RUNTIME}';
env.wasm.wasmBinary = gunzipSync(readFileSync(new URL('ort.wasm.gz', import.meta.url)));
env.wasm.wasmPaths = { mjs: new URL('ort.mjs', import.meta.url).href };
`;

/** Leaves every import as it is, but that of the runtime, which it points at the copy. */
export const pointAtVendor = {
  name: 'point-at-vendor',
  setup({ onResolve }) {
    onResolve({ filter: /./ }, ({ kind, path, importer }) => {
      if (kind === 'entry-point') return undefined;
      if (path !== RUNTIME) return { path, external: true };
      const up = relative(dirname(importer), 'src').replaceAll('\\', '/') || '.';
      return { path: `${up}/vendor/${RUNTIME}.js`, external: true };
    });
  },
};

export function buildVendor() {
  cpSync(`${WASM}.mjs`, `${FOLDER}/ort.mjs`);
  // The quickest level, because `npm start` builds each time.
  writeFileSync(`${FOLDER}/ort.wasm.gz`, gzipSync(readFileSync(`${WASM}.wasm`), { level: 1 }));
  return build({
    stdin: { contents: ENTRY, resolveDir: '.' },
    outfile: `${FOLDER}/${RUNTIME}.js`,
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    metafile: true,
    logLevel: 'error',
  });
}
