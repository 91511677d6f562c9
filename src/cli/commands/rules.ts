import { type Command, Option } from 'commander';
import type { Schemas } from '../../client/index.js';
import { describeNearMisses } from '../../client/near-misses.js';
import { readFiles } from '../apply/files.js';
import { jsonObject, list, pastTime } from '../arguments.js';
import { connect } from '../connection.js';
import { Failure } from '../failure.js';
import { matchText } from '../output/rules.js';
import { type Format, fields, show, table, warn } from '../output/text.js';

type Rule = Schemas['CallRule'];
type Sample = Format &
  Pick<Schemas['RuleTest'], 'seen'> &
  NonNullable<Schemas['RuleTest']['caller']> & {
    args?: Record<string, unknown>;
    result?: Record<string, unknown>;
    text?: string;
    drafts?: string[];
  };

const ruleLines = ({ id, servers, tools, groups, on, when, effect, by, mode, message }: Rule): string[] =>
  fields({
    Rule: id,
    Servers: servers,
    Tools: tools,
    Groups: groups,
    On: on,
    When: when,
    Effect: effect,
    By: by,
    Mode: mode,
    Message: message,
  });

function listLines({ rules, counts, since }: Schemas['CallRuleList'] & Schemas['RuleUsage']): string[] {
  if (rules.length === 0) return ['No rules. Calls and results pass unchanged.'];
  const rows = rules.map(({ id, on, effect, mode, servers, when }) => {
    const count = counts.find((one) => one.rule === id && one.effect === effect && one.mode === mode);
    return [id, on, effect, mode, count?.calls ?? 0, count?.failed ?? 0, servers.join(', '), when];
  });
  const columns = ['RULE', 'ON', 'EFFECT', 'MODE', 'MATCHED', 'FAILED', 'SERVERS', 'WHEN'];
  return [...table([columns, ...rows]), `The calls are counted since ${since}.`];
}

const OUTCOMES = { allow: 'Allowed', confirm: 'Needs a confirmation', deny: 'Refused' };

const testLines = ({
  outcome,
  decidedBy,
  message,
  judgement,
  failures,
  ...passed
}: Schemas['RuleTestResult']): string[] => [
  `${OUTCOMES[outcome]}${decidedBy.length > 0 ? `, by ${decidedBy.join(', ')}` : ''}.`,
  ...fields({
    Matched: judgement.matches.map(matchText).join('; '),
    Failed: Object.entries(failures).map(([rule, why]) => `${rule}: ${why}`),
    Found: judgement.found,
    'Not looked into': judgement.uninspected,
    'The caller is told': message,
    'The server gets': passed.arguments && JSON.stringify(passed.arguments),
    'The caller gets': passed.result && JSON.stringify(passed.result),
  }),
];

async function set(id: string, { json, ...change }: Format & Partial<Rule>): Promise<void> {
  const client = connect();
  const { id: _, ...present } = (await client.listRules()).rules.find((rule) => rule.id === id) ?? { id };
  const given = Object.entries({ ...present, ...change }).filter(([, value]) => value.length > 0);
  const request = Object.fromEntries(given) as Schemas['CallRuleRequest'];
  if (!request.servers || !request.effect) throw new Failure('A rule needs --servers and --effect');
  show({ json }, await client.putRule(id, request), ruleLines);
  if (json) return;
  warn(await describeNearMisses(client, change.servers ?? []));
  warn(await describeNearMisses(client, change.tools ?? [], { toolsOf: request.servers }));
}

async function test(serverId: string, tool: string, options: Sample): Promise<void> {
  const { json, args, text, result, seen, drafts: paths, ...caller } = options;
  const { definitions = [] } = paths ? await readFiles(paths, false) : {};
  const drafts = definitions.filter(({ kind }) => kind === 'rule').map(({ id, request }) => [id, request]);
  const answer = await connect().testRules({
    serverId,
    tool,
    arguments: args,
    result: text === undefined ? result : { content: [{ type: 'text', text }] },
    caller: Object.keys(caller).length > 0 ? caller : undefined,
    seen,
    drafts: Object.fromEntries(drafts),
  });
  show({ json }, answer, testLines);
}

export function rulesCommand(program: Command): void {
  const rules = program.command('rules').description('decide about each call, by what it holds and what comes back');

  rules
    .command('list')
    .description('list the rules, with the calls that each has matched')
    .option('--since <time>', 'a date, a time, or a span such as 24h; 7d unless given', pastTime)
    .action(async ({ json, since }: Format & { since?: string }) => {
      const client = connect();
      show({ json }, { ...(await client.listRules()), ...(await client.getRuleUsage({ since })) }, listLines);
    });

  rules
    .command('show')
    .description('show a rule')
    .argument('<id>')
    .action(async (id: string, options: Format) => show(options, await connect().getRule(id), ruleLines));

  rules
    .command('set')
    .description("create or change a rule; what you leave out stays as it is, and '' takes it away")
    .argument('<id>')
    .option('--servers <patterns>', "names, or patterns such as 'com.example/*'", list)
    .option('--tools <patterns>', 'only these tools', list)
    .option('--groups <groups>', 'only for callers in one of these', list)
    .addOption(new Option('--on <stage>').choices(['call', 'result']))
    .option('--when <condition>', 'in CEL')
    .addOption(new Option('--effect <effect>').choices(['deny', 'confirm', 'redact', 'warn', 'waive']))
    .option('--by <groups>', 'of which another person confirms', list)
    .addOption(new Option('--mode <mode>', 'report only counts what it would do').choices(['enforce', 'report']))
    .option('--message <text>', 'for the caller')
    .action(set);

  rules
    .command('delete')
    .description('delete a rule')
    .argument('<id>')
    .action(async (id: string, options: Format) =>
      show(options, await connect().deleteRule(id), () => [`Deleted ${id}.`]),
    );

  rules
    .command('test')
    .description('judge a sample call, and say which rule decided; no server is called')
    .argument('<server>')
    .argument('<tool>')
    .option('--args <json>', 'the arguments', jsonObject)
    .option('--text <text>', 'a result that is one text')
    .addOption(new Option('--result <json>', 'a whole result').argParser(jsonObject).conflicts('text'))
    .option('--groups <groups>', 'of the caller, who is you unless one of these four is given', list)
    .option('--id <id>')
    .option('--email <address>')
    .option('--tenant <tenant>')
    .option('--seen <json>', `such as '{"untrusted": true}'`, jsonObject)
    .option('--drafts <paths...>', 'files of rules, judged as if they were applied')
    .action(test);
}
