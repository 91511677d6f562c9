// Most of a command's time goes into finding and compiling hundreds of modules, and the tests start very many commands.
// So they start the same code from dist/, joined into one script, with V8's compiled form of it.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build, transform } from 'esbuild';

const DIST = fileURLToPath(new URL('../../dist', import.meta.url));

/** These load their own parts in ways that a bundler cannot follow. */
const LEFT_APART = ['@electric-sql/pglite', 'jsonc-parser'];

const PLACES = /import\.meta\.url|__dirname|__filename/;
/** A script cannot await at its top level, so everything after the imports of main.js goes into a function. */
const AFTER_IMPORTS = /^(?!import |\/\/|#!|$)[\s\S]*/m;

const asScript = {
  name: 'as-script',
  setup({ onLoad }) {
    onLoad({ filter: /\.[cm]?js$/ }, async ({ path }) => {
      let text = readFileSync(path, 'utf8');
      if (path === join(DIST, 'main.js')) text = text.replace(AFTER_IMPORTS, (body) => `(async () => {${body}})();`);
      else if (!PLACES.test(text)) return undefined;
      // A module that looks for files beside itself still finds them.
      const define = {
        'import.meta.url': JSON.stringify(pathToFileURL(path)),
        __dirname: JSON.stringify(dirname(path)),
        __filename: JSON.stringify(path),
      };
      return { contents: (await transform(text, { define })).code };
    });
  },
};

/** Its first run, which is part of the build, leaves the compiled form. */
const starterOf = (entry) => `
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const entry = ${JSON.stringify(entry)};
const filename = __filename + '.joined';
const cache = __filename + '.compiled';
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
const script = new (require('node:vm').Script)(readFileSync(filename, 'utf16le'), { filename, cachedData });
if (!cachedData) process.on('exit', () => writeFileSync(cache, script.createCachedData()));
process.argv[1] = entry;
script.runInThisContext()(require('node:module').createRequire(entry), module);
`;

async function quickForm(folder, name, file) {
  const entry = join(DIST, file);
  const starter = join(folder, `${name}.cjs`);
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    write: false,
    platform: 'node',
    target: 'node20',
    supported: { 'dynamic-import': false },
    minifyWhitespace: true,
    lineLimit: 200,
    external: LEFT_APART,
    plugins: [asScript],
    logLevel: 'error',
  });
  const code = outputFiles[0].text.replace(/^#!.*/, '');
  writeFileSync(`${starter}.joined`, `(function (require, module) {${code}\n})`, 'utf16le');
  writeFileSync(starter, starterOf(entry));
  execFileSync(process.execPath, [starter, '--version'], { env: {} });
  return starter;
}

/** The files to start in place of the command and of the probes' thread. */
export async function buildQuickForms(folder) {
  const [main, probeWorker] = await Promise.all([
    quickForm(folder, 'main', 'main.js'),
    quickForm(folder, 'probe-worker', 'outbound/probe/worker.js'),
  ]);
  return { main, probeWorker };
}
