import type { Db } from '../../db/database.js';
import { allRules } from '../../db/rules.js';
import type { CallPolicy } from '../../domain/rules/rule.js';

export type RuleSet = Pick<CallPolicy, 'rules' | 'follows'>;

/** CEL is loaded only where there is a rule. */
export async function readRuleSet(db: Db): Promise<RuleSet> {
  const rules = await allRules(db);
  if (rules.length === 0) return { rules, follows: 'nothing' };
  const { followingOf } = await import('../../domain/rules/check.js');
  return { rules, follows: followingOf(rules) };
}
