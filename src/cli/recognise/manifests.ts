// Finds the package that a command runs, and what its manifest says of it.
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import which from 'which';
import { z } from 'zod';
import { programOf } from '../../domain/recognise/runners.js';
import { readConfig, readText } from '../config-file.js';

export interface Manifest {
  registryType: 'npm' | 'pypi';
  identifier: string;
  version?: string;
  description?: string;
  keywords?: string[];
  repository?: string;
  /** Its name in an MCP registry. */
  mcpName?: string;
}

const text = z.string().optional().catch(undefined);
const project = z.object({
  name: z.string(),
  version: text,
  description: text,
  keywords: z.array(z.string()).optional().catch(undefined),
});
const packageJson = project.extend({
  mcpName: text,
  repository: z.union([z.object({ url: z.string() }).transform(({ url }) => url), text]),
});
const pythonProject = project.extend({ urls: z.record(z.string(), z.string()).catch({}) });

async function fromPackageJson(file: string): Promise<Manifest | undefined> {
  const { name, ...rest } = packageJson.safeParse(await readConfig(file)).data ?? {};
  return name ? { registryType: 'npm', identifier: name, ...rest } : undefined;
}

async function fromPyproject(file: string): Promise<Manifest | undefined> {
  const toml = (await readConfig(file)) as { project?: unknown; tool?: { poetry?: unknown } };
  const found = pythonProject.safeParse(toml.project).data ?? pythonProject.safeParse(toml.tool?.poetry).data;
  if (!found) return undefined;
  const { name, urls, ...rest } = found;
  const repository = Object.entries(urls).find(([label]) => /^(?:repository|source)/i.test(label))?.[1];
  return { registryType: 'pypi', identifier: name, repository, ...rest };
}

async function manifestIn(folder: string, isPython: boolean): Promise<Manifest | undefined> {
  const [name, read] = isPython ? ['pyproject.toml', fromPyproject] : ['package.json', fromPackageJson];
  return existsSync(join(folder, name)) ? read(join(folder, name)) : undefined;
}

async function nearest(folder: string, isPython: boolean): Promise<Manifest | undefined> {
  return (
    (await manifestIn(folder, isPython)) ??
    (dirname(folder) === folder ? undefined : nearest(dirname(folder), isPython))
  );
}

const childrenOf = (folder: string, pattern: RegExp): string[] =>
  existsSync(folder) ? readdirSync(folder).flatMap((name) => (pattern.test(name) ? join(folder, name) : [])) : [];

/** An installed Python package has no pyproject.toml. Its list of files tells whether a script or a module is its own. */
async function installedWith(executable: string, module: string | undefined): Promise<Manifest | undefined> {
  const prefix = dirname(dirname(executable));
  const sites = [join(prefix, 'Lib'), ...childrenOf(join(prefix, 'lib'), /^python/)].flatMap((lib) =>
    childrenOf(lib, /^(?:site|dist)-packages$/),
  );
  const path = module?.replaceAll('.', '/');
  const isWanted = (file: string): boolean =>
    path
      ? file.startsWith(`${path}/`) || file === `${path}.py`
      : file.startsWith('..') && programOf(file) === programOf(executable);
  for (const folder of sites.flatMap((site) => childrenOf(site, /\.dist-info$/))) {
    const record = existsSync(join(folder, 'RECORD')) ? await readText(join(folder, 'RECORD')) : '';
    if (!record.split('\n').some((line) => isWanted(line.split(',', 1)[0] as string))) continue;
    const metadata = await readText(join(folder, 'METADATA'));
    const field = (name: string): string | undefined => new RegExp(`^${name}: (.+)`, 'm').exec(metadata)?.[1]?.trim();
    return {
      registryType: 'pypi',
      identifier: field('Name') ?? '',
      version: field('Version'),
      description: field('Summary'),
    };
  }
  return undefined;
}

/** For a command that a runner fetches: the manifest here, or under node_modules, if it is that package's. */
export async function manifestOfPackage(registryType: string, identifier: string): Promise<Manifest | undefined> {
  for (const folder of ['.', join('node_modules', identifier)]) {
    const manifest = await manifestIn(folder, registryType === 'pypi');
    if (manifest?.registryType === registryType && manifest.identifier === identifier) return manifest;
  }
  return undefined;
}

/** For any other command, with the arguments that follow its script. */
export async function manifestOfProgram(words: string[]): Promise<{ manifest?: Manifest; args: string[] }> {
  const [command = '', ...args] = words;
  const executable = resolve((await which(command, { nothrow: true })) ?? command);
  const moduleAt = args.indexOf('-m') + 1;
  const scriptAt =
    args.findIndex((word) => /\.(?:[cm]?[jt]s|py)$/.test(word) && existsSync(word) && statSync(word).isFile()) + 1;
  const isInterpreter = /^(?:node|bun|deno|tsx|npm|pnpm|yarn|python[\d.]*|py|uv|poetry)$/.test(programOf(command));
  const script = isInterpreter ? args[scriptAt - 1] : executable;
  const real = script && existsSync(script) ? realpathSync(script) : undefined;
  const isPython = /^(?:python[\d.]*|py|uv|poetry)$/.test(programOf(command)) || /\.py$/.test(real ?? '');
  const manifest =
    (real && /\.(?:[cm]?[jt]s|py)$/.test(real) ? await nearest(dirname(real), isPython) : undefined) ??
    (!isInterpreter || moduleAt > 0
      ? await installedWith(executable, isInterpreter ? args[moduleAt] : undefined)
      : undefined) ??
    (await manifestIn('.', isPython)) ??
    (isInterpreter ? undefined : await manifestIn('.', true));
  if (!isInterpreter) return { manifest, args };
  return { manifest, args: scriptAt > 0 || moduleAt > 0 ? args.slice(scriptAt || moduleAt + 1) : [] };
}
