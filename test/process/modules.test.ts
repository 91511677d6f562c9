import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

/** The console's code is for browsers, and the other two start working as soon as they are loaded. */
const NOT_FOR_IMPORT = /^(?:web[/\\]|main\.ts$|search[/\\]model-worker\.ts$)/;

// Other tests run a bundle or the sources, and both forgive imports that Node refuses.
test('Node loads every built module', async () => {
  const urls = readdirSync('src', { recursive: true })
    .filter((file) => file.endsWith('.ts') && !NOT_FOR_IMPORT.test(file))
    .map((file) => pathToFileURL(`dist/${file.replace(/ts$/, 'js')}`).href);
  const program = "for (const url of process.argv.slice(1)) await import(url); console.log('loaded');";
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program, ...urls]);
  expect(stdout).toBe('loaded\n');
});
