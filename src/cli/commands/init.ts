import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { inertJson } from '../../domain/text.js';
import { createFile } from '../../files/durable.js';
import { Failure, reasonOf } from '../failure.js';
import { lookAt, type TargetOptions, withTarget } from '../inspect/target.js';
import { count, section, show } from '../output/text.js';

export function initCommand(program: Command): void {
  withTarget(program.command('init'))
    .description('write a first server.json from a look at the server')
    .option('--name <name>', 'such as com.example/payroll')
    .option('-o, --output <file>', 'where to write it', 'server.json')
    .action(async (words: string[], options: TargetOptions & { name?: string; output: string }) => {
      const { output: file } = options;
      if (existsSync(file)) throw new Failure(`${file} exists already. Move it, or name another file with --output`);
      const [look, { entryFrom }] = [await lookAt(words, options), await import('../inspect/entry.js')];
      const { server, missing } = await entryFrom(look, options.name);
      try {
        createFile(file, `${inertJson(server, 2)}\n`);
      } catch (error) {
        throw new Failure(`Cannot write ${file}: ${reasonOf(error)}`);
      }
      show(options, { file, name: server.name, version: server.version, missing }, () => [
        `Wrote ${file}: ${server.name} ${server.version}, with ${count(look.observation.tools?.length ?? 0, 'tool')}.`,
        ...section('Still to fill in', missing),
      ]);
    });
}
