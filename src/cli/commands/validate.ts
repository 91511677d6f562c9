import type { Command } from 'commander';
import { type LookoutClient, LookoutError, type Schemas } from '../../client/index.js';
import { connect } from '../connection.js';
import { Failure } from '../failure.js';
import { labelOf, readJson } from '../json-text.js';
import { count, type Format, issueLine, show } from '../output/text.js';

export function validateCommand(program: Command): void {
  program
    .command('validate')
    .description('check a server.json without storing it; needs no key')
    .argument('[file]', 'standard input for -', 'server.json')
    .action(async (file: string, options: Format) => {
      const { validation } = await checkFile(connect({ anonymous: true }), file);
      const { valid, issues } = validation;
      show(options, validation, () => [...issues.map(issueLine), ...(valid ? [`${labelOf(file)} is valid.`] : [])]);
      const errors = issues.filter(({ severity }) => severity === 'error').length;
      if (!valid) throw new Failure(`${labelOf(file)} has ${count(errors, 'error')}`);
    });
}

export async function checkFile(
  client: LookoutClient,
  file: string,
): Promise<{ server: Schemas['ServerJson']; validation: Schemas['Validation'] }> {
  const server = (await readJson(file)) as Schemas['ServerJson'];
  if (typeof server !== 'object' || server === null || Array.isArray(server)) {
    throw new Failure(`${labelOf(file)} must hold one JSON object. For several servers, use \`lookout import\`.`);
  }
  try {
    return { server, validation: await client.validateDocument(server) };
  } catch (error) {
    if (error instanceof RangeError) throw new Failure(`${labelOf(file)} is nested too deeply`);
    if (error instanceof LookoutError && [400, 413, 422].includes(error.status ?? 0)) {
      throw new Failure(`${labelOf(file)}: ${error.message}`);
    }
    throw error;
  }
}
