import type { Command } from 'commander';
import type { Schemas } from '../../client/index.js';
import { cut } from '../../domain/text.js';
import { isReadOnly, parametersOf } from '../../offers/forms.js';
import { list, positiveInteger } from '../arguments.js';
import { connect } from '../connection.js';
import { trustText } from '../output/entry.js';
import { type Format, fields, indent, show } from '../output/text.js';

type Constraints = Schemas['Constraints'];

export interface SearchOptions extends Format, Constraints {
  domain?: string;
  action?: string;
  personalData?: boolean;
  limit?: number;
  collection?: string;
}

interface OwnOptions {
  step?: string[];
  tools?: boolean;
  servers?: string[];
  callable?: boolean;
}

const LONGEST_DESCRIPTION = 300;

/** The registry checks the values, so that its lists stand in one place. */
export const withSearchFlags = (command: Command): Command =>
  command
    .option('--domain <text>', "rank by the owner's business domain too")
    .option('--collection <id>', 'is in this collection')
    .option('--action <id>', 'has a capability whose id is this, or ends in it')
    .option('--environment <name>', 'runs there; production also needs production approval')
    .option('--data-residency <regions>', 'keeps data only in these regions', list)
    .option('--identity-mode <mode>', 'accepts none, api_key, delegated_user or workload')
    .option('--max-risk <risk>', 'at most low, medium or high')
    .option('--max-classification <class>', 'at most public, internal, confidential or restricted')
    .option('--personal-data', 'declares that it holds personal data')
    .option('--no-personal-data', 'declares that it holds none')
    .option('--categories <ids>', 'is in at least one of these', list)
    .option('--tags <tags>', 'has all of these', list)
    .option('--health <states>', 'is in one of these, such as ok,auth_required', list);

export function searchRequest(words: string[], options: SearchOptions): Schemas['SearchRequest'] {
  const { json: _json, domain, action, personalData, limit, collection, ...constraints } = options;
  return {
    query: words.join(' ') || undefined,
    capability: { domain, action },
    constraints: { ...constraints, containsPersonalData: personalData },
    limit,
    collection,
  };
}

export function searchCommand(program: Command): void {
  withSearchFlags(program.command('search'))
    .description('find the servers, or the tools, that can serve a goal')
    .argument('[goal...]', 'in plain words')
    .option('--tools', 'find tools, among those that you may call or inspect')
    .option('--callable', 'you may call it at the hosted gateway')
    .option('--servers <patterns>', 'is one of these', list)
    .option('-n, --limit <number>', 'how many matches: 5 unless given, 50 at most', positiveInteger)
    .option(
      '--step <goal>',
      'one step of a task that you have split; repeat it',
      (goal: string, all: string[] = []) => [...all, goal],
    )
    .action(
      async (words: string[], { step: steps, tools, servers, callable, ...options }: SearchOptions & OwnOptions) => {
        const request = { ...searchRequest(words, options), steps, servers, callable };
        if (tools) show(options, await connect().searchTools(request), (result) => bySteps(result, toolLines));
        else show(options, await connect().search(request), (result) => bySteps(result, resultLines));
      },
    );
}

const bySteps = <Part>(
  result: Part & { steps?: (Part & { query: string })[] },
  linesOf: (part: Part) => string[],
): string[] =>
  result.steps?.flatMap((step) => ['', `Step: ${step.query}`, ...linesOf(step)]).slice(1) ?? linesOf(result);

function toolLines({ fit, matches }: Pick<Schemas['ToolSearchResult'], 'fit' | 'matches'>): string[] {
  if (matches.length === 0)
    return ['No tool matches among those that you may call or inspect. Without --tools it finds servers.'];
  const lines = matches.flatMap(({ serverId, tool, fit: own, deprecated }, index) => [
    '',
    `${index + 1}. ${tool.name} (${serverId})`,
    ...indent([
      ...(tool.description ? [cut(tool.description.replace(/\s+/g, ' ').trim(), LONGEST_DESCRIPTION)] : []),
      ...fields({
        Fit: own === 'weak' ? 'weak' : undefined,
        Status: deprecated ? 'deprecated' : undefined,
        Effect: isReadOnly(tool) ? 'read-only' : 'may write',
        Arguments: parametersOf(tool),
      }),
    ]).map((line) => ` ${line}`),
  ]);
  return fit === 'weak' ? ['Probably no tool serves this goal. These are the nearest:', ...lines] : lines.slice(1);
}

function resultLines({ fit, matches }: Pick<Schemas['SearchResult'], 'fit' | 'matches'>): string[] {
  if (matches.length === 0)
    return ['No server matches. `lookout explain NAME` with the same flags tells an owner why.'];
  const lines = matches.flatMap(matchLines);
  return fit === 'weak' ? ['Probably no server serves this goal. These are the nearest:', ...lines] : lines.slice(1);
}

const matchLines = (match: Schemas['Match'], index: number): string[] => [
  '',
  `${index + 1}. ${match.displayName} (${[match.serverId, match.version].filter(Boolean).join(' ')})`,
  ...indent([
    match.description,
    ...fields({
      Fit: match.fit === 'weak' ? 'weak' : undefined,
      Trust: match.trust && trustText(match.trust),
      Status: match.deprecated ? 'deprecated' : undefined,
      Health: match.health?.status,
      Risk: match.risk,
      Matched: match.matchedTerms,
    }),
  ]).map((line) => ` ${line}`),
];
