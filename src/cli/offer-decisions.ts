// Decisions on single tools, prompts and resource templates, for `review` and `drift`.
import { type Command, Option } from 'commander';
import type { LookoutClient, Schemas } from '../client/index.js';
import { NOUNS, type OfferKind } from '../offers/forms.js';
import { type Format, print, show } from './output/text.js';

export interface OfferOptions extends Format {
  kind: 'tool' | 'prompt' | 'template';
  digest?: string;
  reason?: string;
}

export type OfferChange = { name: string } & Pick<Schemas['OfferDecision'], 'status' | 'groups'>;

export const KINDS: Record<OfferOptions['kind'], OfferKind> = {
  tool: 'tools',
  prompt: 'prompts',
  template: 'resourceTemplates',
};

const METHODS = { tool: 'setToolTrust', prompt: 'setPromptTrust', template: 'setResourceTemplateTrust' } as const;

export const withOfferFlags = (command: Command): Command =>
  command
    .addOption(new Option('--kind <kind>', 'what the names are of').choices(Object.keys(KINDS)).default('tool'))
    .option('--digest <digest>', 'fail if it has moved since `review show` or `drift` printed this')
    .option('--reason <text>', 'for the owner and the audit trail');

const decidedLine = ({ kind, name, status, groups }: Schemas['OfferReview']): string =>
  `The ${NOUNS[kind]} ${name} is ${status}${groups && status !== 'blocked' ? `, for the groups ${groups.join(', ')} only` : ''}.`;

/** Each is printed as it goes in, so that a failure half way leaves no doubt. */
export async function decideOffers(
  client: LookoutClient,
  server: string,
  changes: OfferChange[],
  { kind, digest, reason, json }: OfferOptions,
): Promise<void> {
  const offers = [];
  for (const { name, ...change } of changes) {
    const offer = await client[METHODS[kind]](server, name, { ...change, digest, reason });
    offers.push(offer);
    if (!json) print([decidedLine(offer)]);
  }
  show({ json }, { offers }, () => []);
}
