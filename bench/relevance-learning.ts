// What feedback on ToolE's even goals does for its odd ones. Each trial is a tenant of its own, with one reader in it.
import { hash } from 'node:crypto';
import pLimit from 'p-limit';
import { createClient, type LookoutClient } from '../src/client/index.js';
import { heading, mean, row } from './figures.js';
import { type LabelledGoal, recallAt } from './relevance-sets.js';
import type { Replica } from './replica.js';

type Report = { query: string; serverId: string };

const chance = (seed: string, below: number): number => hash('sha1', seed, 'buffer').readUInt32LE() % below;

export async function measureLearning(replica: Replica, names: string[], goals: LabelledGoal[]): Promise<void> {
  const [even, odd] = [0, 1].map((half) => goals.filter((_, index) => index % 2 === half));
  const truth = even.map(({ query, relevant: [serverId] }) => ({ query, serverId }));
  async function readerIn(tenant: string): Promise<LookoutClient> {
    const { key } = await replica.admin.createKey({ name: 'benchmark', roles: ['reader'], tenant });
    return createClient({ url: replica.url, token: key });
  }
  async function recallAfter(tenant: string, reports: Report[], asked = odd): Promise<number> {
    const reader = await readerIn(tenant);
    await pLimit(2).map(reports, (report) => reader.sendFeedback(report));
    await replica.indexed();
    const found = async ({ query }: LabelledGoal): Promise<string[]> =>
      (await reader.search({ query })).matches.map(({ serverId }) => serverId);
    return mean(await pLimit(2).map(asked, async (goal) => recallAt(5, await found(goal), goal)));
  }
  const report = async (title: string, ...trial: Parameters<typeof recallAfter>): Promise<void> =>
    row(title, (await recallAfter(...trial)).toFixed(3));
  const anyServer = (seed: string): string => names[chance(seed, names.length)];
  const lies = (count: number): Report[] =>
    Array.from({ length: count }, (_, index) => ({
      query: odd[index % odd.length].query,
      serverId: anyServer(`lie ${index}`),
    }));

  heading("Learning, on ToolE's odd goals", 'After feedback', 'Recall@5');
  await report('None', 'none', []);
  await report('On the even goals', 'true', truth);
  const noisy = truth.map((one) =>
    chance(one.query, 10) === 0 ? { ...one, serverId: anyServer(`noise ${one.query}`) } : one,
  );
  await report('The same, a tenth for a wrong server', 'noisy', noisy);
  const learns = (name: string): boolean => names.indexOf(name) % 2 === 0;
  const others = odd.filter(({ relevant: [name] }) => !learns(name));
  await report('None, for half of the servers', 'none', [], others);
  await report(
    'On the other half, for that half',
    'half',
    truth.filter(({ serverId }) => learns(serverId)),
    others,
  );
  await report('10,000 false reports by one caller', 'lies', lies(10_000));
}
