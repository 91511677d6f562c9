// Compiles src/ to dist/ file for file, so that paths relative to a module hold in both, and bundles the console.
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build } from 'esbuild';
import { writeNotices } from './notices.js';
import { buildVendor, pointAtVendor } from './vendor.js';

const packaging = process.argv.includes('--types');
if (packaging) rmSync('dist', { recursive: true, force: true });

const sources = readdirSync('src', { recursive: true }).filter(
  (file) => file.endsWith('.ts') && !/^web[/\\]/.test(file),
);
await build({
  entryPoints: sources.map((file) => `src/${file}`),
  outdir: 'dist',
  outbase: 'src',
  bundle: true,
  plugins: [pointAtVendor],
  platform: 'node',
  format: 'esm',
  target: 'node20',
  logLevel: 'warning',
});
const vendor = await buildVendor();
chmodSync('dist/main.js', 0o755);

const { resolve } = createRequire(import.meta.url);
const web = await build({
  entryPoints: [
    { in: 'src/web/main.tsx', out: 'console' },
    { in: 'src/web/styles/console.css', out: 'console' },
    { in: 'src/web/reference.ts', out: 'reference' },
    { in: 'src/web/styles/reference.css', out: 'reference' },
    { in: 'swagger-ui/dist/swagger-ui.css', out: 'swagger-ui' },
  ],
  outdir: 'dist/web',
  bundle: true,
  minify: true,
  metafile: true,
  logLevel: 'warning',
});
cpSync('src/web/static', 'dist/web', { recursive: true });
writeNotices([vendor.metafile, web.metafile]);

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const commit = spawnSync('git', ['rev-parse', 'HEAD'], { encoding: 'utf8' }).stdout?.trim() || 'unknown';
writeFileSync('dist/build.json', JSON.stringify({ version, git_commit: commit, build_time: new Date().toISOString() }));

if (packaging) {
  const tsc = resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '--project', 'tsconfig.client.json'], { stdio: 'inherit' });
}
