import type { Command } from 'commander';
import { connect } from '../connection.js';
import { blockText } from '../output/entry.js';
import { count, type Format, fields, show } from '../output/text.js';
import { describeSync } from './sync.js';

export function statusCommand(program: Command): void {
  program
    .command('status')
    .description('show how the database, the search index and the validator stand')
    .action(async (options: Format) => {
      const client = connect();
      show(
        options,
        await client.getStatus(),
        ({
          config,
          database,
          search,
          validator,
          upstreams,
          webhooks,
          collector,
          jobsReplicas,
          setAside = [],
          failingJobs = [],
          misreadBlocks = [],
        }) =>
          fields({
            Registry: client.url,
            Database: [database.kind, count(database.servers, 'server'), count(database.versions, 'version')],
            'Config file': config && (config.error ? `refused: ${config.error}` : `in force since ${config.loadedAt}`),
            'Config file refused at': config?.refusedAt,
            'Background work': jobsReplicas === 0 ? 'no replica does it: start one with --role jobs' : undefined,
            'Needs a restart': config?.needsRestart.join(', ') || undefined,
            'Awaiting review': database.awaitingReview,
            Search: [
              search.semantic ? `${search.engine} with embeddings` : search.engine,
              search.pending > 0 ? `${count(search.pending, 'change')} behind` : 'up to date',
              ...(search.rebuilding ? ['rebuilding'] : []),
            ],
            'Search error': search.error,
            Embeddings: search.embeddings.error ?? search.embeddings.model ?? 'off',
            Validator: [count(validator.remotes, 'remote'), `${validator.due} due`],
            Health: Object.entries(validator.health).map(([status, amount]) => `${amount} ${status}`),
            ...Object.fromEntries(upstreams.map((upstream) => [`Upstream ${upstream.name}`, describeSync(upstream)])),
            ...Object.fromEntries(
              webhooks.map(({ name, pending, error }) => [
                `Webhook ${name}`,
                [`${pending} pending`, error ?? []].flat(),
              ]),
            ),
            Collector:
              collector &&
              [
                `${collector.pending} pending`,
                collector.error ?? [],
                collector.retryAt ? `next try at ${collector.retryAt}` : [],
              ].flat(),
            ...Object.fromEntries(
              misreadBlocks.map((block) => [`Misread ${block.id}`, `${blockText(block)}. ${block.misread}`]),
            ),
            ...Object.fromEntries(
              failingJobs.map(({ job, error, replica }) => [`Failing ${job}${replica ? ` at ${replica}` : ''}`, error]),
            ),
            ...Object.fromEntries(
              setAside.map(({ queue, count: total, items }) => [
                `Set aside by ${queue}`,
                [count(total, 'item'), ...items.slice(-3).map(({ item, reason }) => `${item} (${reason})`)],
              ]),
            ),
          }),
      );
    });
}
