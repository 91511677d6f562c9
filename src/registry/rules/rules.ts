// Reads and changes call rules.
import { countJudgements } from '../../db/calls.js';
import { allRules, lockRules, removeRule, saveRule } from '../../db/rules.js';
import { DAY_MS } from '../../db/usage-roll-up.js';
import { actorOf, type Caller, requireRole, requireWriter } from '../../domain/access/caller.js';
import { sameJson } from '../../domain/digest.js';
import { invalid, RegistryError } from '../../domain/errors.js';
import { type CallRule, MOST_RULES, ruleOf } from '../../domain/rules/rule.js';
import type { Schemas } from '../../generated/api.js';
import { withEvents } from '../identity/changes.js';
import type { Registry } from '../registry.js';

const USUAL_DAYS = 7;

function requireIn(rules: CallRule[], id: string): CallRule {
  const rule = rules.find((one) => one.id === id);
  if (!rule) throw new RegistryError('not_found', 'There is no such rule');
  return rule;
}

export async function listRules({ database }: Registry, caller: Caller): Promise<Schemas['CallRuleList']> {
  requireRole(caller, 'reviewer');
  return { rules: await allRules(database.db) };
}

export const getRule = async (registry: Registry, caller: Caller, id: string): Promise<CallRule> =>
  requireIn((await listRules(registry, caller)).rules, id);

/** The same rule again writes nothing. It stays with the set of files that manages it. */
export async function putRule(
  registry: Registry,
  caller: Caller,
  id: string,
  request: Schemas['CallRuleRequest'],
): Promise<CallRule> {
  requireWriter(caller, 'reviewer');
  const { faultsInRule } = await import('../../domain/rules/check.js');
  const faults = faultsInRule(ruleOf(id, request));
  if (faults.length > 0) throw invalid(faults);
  return withEvents(registry, async (tx, events) => {
    const rules = await lockRules(tx);
    const before = rules.find((one) => one.id === id) ?? null;
    if (!before && rules.length >= MOST_RULES)
      throw new RegistryError('conflict', `There are ${MOST_RULES} rules, which is the limit. Delete one`);
    const after = ruleOf(id, { set: before?.set, ...request });
    if (sameJson(before, after)) return after;
    await saveRule(tx, after);
    events.push({ type: 'rule', actor: actorOf(caller), before, after });
    return after;
  });
}

export function deleteRule(registry: Registry, caller: Caller, id: string): Promise<CallRule> {
  requireWriter(caller, 'reviewer');
  return withEvents(registry, async (tx, events) => {
    const before = requireIn(await lockRules(tx), id);
    await removeRule(tx, id);
    events.push({ type: 'rule', actor: actorOf(caller), before, after: null });
    return before;
  });
}

export async function getRuleUsage(
  { database, gateway, readLog }: Registry,
  caller: Caller,
  since = new Date(Date.now() - USUAL_DAYS * DAY_MS).toISOString(),
): Promise<Schemas['RuleUsage']> {
  requireRole(caller, 'reviewer');
  readLog.addOnce('usage', caller);
  await gateway?.usageLog.flush();
  const counts = new Map<string, Schemas['RuleUsage']['counts'][number]>();
  for (const { judgement, calls, lastAt } of await countJudgements(database.db, Date.parse(since))) {
    const at = new Date(lastAt).toISOString();
    for (const { rule, effect, mode, failed } of judgement?.matches ?? []) {
      const key = `${rule} ${effect} ${mode}`;
      const count = counts.get(key) ?? { rule, effect, mode, calls: 0, failed: 0, lastAt: at };
      count.calls += calls;
      if (failed) count.failed += calls;
      if (at > count.lastAt) count.lastAt = at;
      counts.set(key, count);
    }
  }
  return { since, counts: [...counts].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, count]) => count) };
}
