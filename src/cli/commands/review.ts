import { type Command, Option } from 'commander';
import { type LookoutClient, LookoutError, type Query, type Schemas } from '../../client/index.js';
import { list } from '../arguments.js';
import { connect } from '../connection.js';
import { Failure } from '../failure.js';
import { decideOffers, KINDS, type OfferOptions, withOfferFlags } from '../offer-decisions.js';
import { findingLines } from '../output/changes.js';
import { synopsisOf, trustText } from '../output/entry.js';
import { findingsOf, queueLines, reviewLines, sourcesOf } from '../output/review.js';
import { count, type Format, print, show } from '../output/text.js';
import { collect } from '../paging.js';

type Review = Schemas['Review'];

interface DecisionOptions extends Format {
  digest?: string;
  reason?: string;
  production?: boolean;
  dryRun?: boolean;
  includeFlagged?: boolean;
  block?: string[];
  blockPrompts?: string[];
  blockTemplates?: string[];
}

interface Decided {
  name: string;
  version: string;
  trust?: Schemas['Synopsis']['trust'];
  /** Why the version was left as it was. */
  skipped?: string;
}

export function reviewCommand(program: Command): void {
  const review = program.command('review').description('decide on versions, and on single tools');
  const decision = (name: string, description: string): Command =>
    review
      .command(name)
      .description(description)
      .option('--digest <digest>', 'fail if anything has moved since `review show` printed this')
      .option('--reason <text>', 'for the owner and the audit trail');

  review
    .command('list')
    .description('list what waits for a reviewer')
    .argument('[pattern]', 'a name in which * stands for anything')
    .addOption(new Option('--kind <kind>', 'only this kind').choices(['version', 'revision', 'drift', 'renewal']))
    .action(async (pattern: string | undefined, { json, kind }: Format & Query<'listReviews'>) => {
      const reviews = await collect(connect().iterateReviews({ pattern, kind }));
      show({ json }, { reviews }, () => queueLines(reviews));
    });

  review
    .command('show')
    .description('show all that a decision rests on, and its digest')
    .argument('<name>')
    .argument('[version]', 'the one that waits, else the latest')
    .action(async (name: string, version: string | undefined, options: Format) => {
      show(options, await findReview(connect(), name, version), reviewLines);
    });

  decision('approve', 'approve a version, a revision or drift, or all that waits under a pattern')
    .argument('<name>', "or a pattern such as 'io.github.acme/*'")
    .argument('[version]', 'the one that waits, else the latest')
    .option('--production', 'approve it for production too')
    .option('--no-production', 'withdraw the production approval')
    .option('--block <tools>', 'block these tools, in this and every other version', list)
    .option('--block-prompts <names>', 'likewise for prompts', list)
    .option('--block-templates <names>', 'likewise for resource templates', list)
    .option('--include-flagged', 'accept scan findings unread, and with a pattern also approve drift')
    .option('--dry-run', 'list what would be approved')
    .action(async (name: string, version: string | undefined, options: DecisionOptions) => {
      const client = connect();
      if (!name.includes('*')) return decideOne(client, await findReview(client, name, version), 'approved', options);
      if (version || options.digest || blockOf(options))
        throw new Failure('A version, a digest or a block goes with one name, not with a pattern');
      return approveAll(client, name, options);
    });

  decision('reject', 'reject a version or a revision that waits')
    .argument('<name>')
    .argument('[version]', 'the one that waits')
    .action(async (name: string, version: string | undefined, options: DecisionOptions) => {
      const client = connect();
      const found = await findReview(client, name, version);
      // Otherwise this would take the version that is being served out of service.
      if (!version && found.kind !== 'version' && found.kind !== 'revision') {
        throw new Failure(
          `No version of ${name} waits for review. To stop serving it, use \`review revoke\` or \`hold\`.`,
        );
      }
      await decideOne(client, found, 'rejected', options);
    });

  decision('revoke', 'stop serving one version; `lookout hold` takes out all of them')
    .argument('<name>')
    .argument('<version>', 'or latest')
    .action(async (name: string, version: string, options: DecisionOptions) => {
      const client = connect();
      await decideOne(client, await client.getReview(name, version), 'revoked', options);
    });

  const offerDecision = (name: string, description: string): Command =>
    withOfferFlags(review.command(name).description(description).argument('<name>').argument('<tools...>'));

  offerDecision('block', 'take tools away from every caller, whatever becomes of them or their server').action(
    (name: string, tools: string[], options: OfferOptions) =>
      decideOffers(
        connect(),
        name,
        tools.map((tool) => ({ name: tool, status: 'blocked' })),
        options,
      ),
  );

  offerDecision('accept', 'approve tools as the server shows them now, and end their block')
    .option('--groups <groups>', 'for these groups only', list)
    .action((name: string, tools: string[], { groups, ...options }: OfferOptions & { groups?: string[] }) =>
      decideOffers(
        connect(),
        name,
        tools.map((tool) => ({ name: tool, status: 'approved', groups })),
        options,
      ),
    );

  offerDecision('limit', 'leave approved tools to some groups')
    .requiredOption('--groups <groups>', "'' for everyone again", list)
    .action(limit);
}

/** The API's call for a limit also accepts the tool as it is now, so an unapproved or changed tool is refused first. */
async function limit(
  name: string,
  tools: string[],
  { groups, ...options }: OfferOptions & { groups: string[] },
): Promise<void> {
  const client = connect();
  const { offers, digest } = await client.getReview(name, 'latest');
  const unsettled = offers.find(
    (offer) =>
      offer.kind === KINDS[options.kind] &&
      tools.includes(offer.name) &&
      (offer.status !== 'approved' || offer.drift !== 'none'),
  );
  if (unsettled) {
    const state = unsettled.status === 'approved' ? 'has drifted' : `is ${unsettled.status}`;
    throw new Failure(`${unsettled.name} ${state}. To approve it for some groups, use \`review accept --groups\`.`);
  }
  await decideOffers(
    client,
    name,
    tools.map((tool) => ({ name: tool, status: 'approved', groups })),
    { digest, ...options },
  );
}

const blockOf = ({ block, blockPrompts, blockTemplates }: DecisionOptions): Schemas['OfferNames'] | undefined =>
  (block ?? blockPrompts ?? blockTemplates) && {
    tools: block,
    prompts: blockPrompts,
    resourceTemplates: blockTemplates,
  };

async function findReview(client: LookoutClient, name: string, version?: string): Promise<Review> {
  if (version) return client.getReview(name, version);
  const waiting = (await collect(client.iterateReviews({ pattern: name }))).filter((review) => review.name === name);
  if (waiting.length > 1) {
    throw new Failure(`Several versions of ${name} wait. Name one: ${waiting.map((one) => one.version).join(', ')}`);
  }
  return waiting[0] ?? client.getReview(name, 'latest');
}

async function decide(
  client: LookoutClient,
  { name, version, digest: current }: Review,
  status: Schemas['TrustStatus'],
  options: DecisionOptions,
): Promise<Decided> {
  const { digest = current, reason, production, dryRun } = options;
  if (dryRun) return { name, version };
  const entry = await client.setTrust(name, version, {
    status,
    digest,
    reason,
    productionApproved: production,
    block: blockOf(options),
  });
  return { name, version, trust: synopsisOf(entry)?.trust };
}

function decidedLine({ name, version, trust, skipped }: Decided, { dryRun }: DecisionOptions): string {
  if (skipped) return `${name} ${version}: not approved: ${skipped}`;
  return `${name} ${version}: ${dryRun ? 'would be approved' : trustText(trust)}`;
}

async function decideOne(
  client: LookoutClient,
  review: Review,
  status: Schemas['TrustStatus'],
  options: DecisionOptions,
): Promise<void> {
  const findings = findingsOf(review);
  if (status === 'approved' && findings.length > 0 && !options.digest && !options.includeFlagged) {
    if (!options.json) print(findings.flatMap(findingLines));
    throw new Failure(
      `Approving ${review.name} ${review.version} would accept ${count(findings.length, 'finding')} of the scan. To do that, pass --digest ${review.digest}`,
    );
  }
  show(options, await decide(client, review, status, options), (decided) => [decidedLine(decided, options)]);
}

/** Approval accepts findings and moves pins for good, which a pattern must not do unasked. */
function flagOn(review: Review): string | undefined {
  if (findingsOf(review).length > 0) return 'it has scan findings';
  if (review.block) return 'it uses a blocked package';
  if (review.advisories?.some(({ advisories }) => advisories.length > 0)) return 'it has known advisories';
  if (review.cautions[0]) return review.cautions[0].replace(/^I/, 'i');
  return review.kind === 'drift' || sourcesOf(review).some(({ drift }) => drift !== 'none')
    ? 'it has drifted'
    : undefined;
}

async function approveAll(client: LookoutClient, pattern: string, options: DecisionOptions): Promise<void> {
  const results: Decided[] = [];
  for (const review of await collect(client.iterateReviews({ pattern }))) {
    const skip = (skipped: string): Decided => ({ name: review.name, version: review.version, skipped });
    const flag = options.includeFlagged ? undefined : flagOn(review);
    const result = flag
      ? skip(`${flag}. Approve it by name, or pass --include-flagged.`)
      : await decide(client, review, 'approved', options).catch((error: unknown) => {
          if (error instanceof LookoutError && ['conflict', 'forbidden'].includes(error.code))
            return skip(error.message);
          throw error;
        });
    results.push(result);
    if (!options.json) print([decidedLine(result, options)]);
  }
  show(options, { results }, () => (results.length > 0 ? [] : [`Nothing waits for review under ${pattern}.`]));
  const skipped = results.filter((result) => result.skipped).length;
  if (skipped > 0) throw new Failure(`${skipped} of ${count(results.length, 'version')} not approved`);
}
