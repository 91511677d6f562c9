// Each hook in turn allows, refuses or replaces the arguments or the result.
import type { Fields } from '../../connector/messages.js';
import { NO_TOOL, toolFactsOf } from '../../domain/rules/facts.js';
import { type Stage, sentence } from '../../domain/rules/rule.js';
import { cut } from '../../domain/text.js';
import { RuleError } from '../errors.js';
import type { Call, Ruling } from './call.js';

const LONGEST_MESSAGE = 1000;
const STOPS = { call: 'This call is refused', result: 'The call ran, and its result is withheld' };

export async function passHooks(call: Call, { policy, use }: Ruling, on: Stage, given: Fields): Promise<Fields> {
  const { endpoint, method, offer, signal } = call;
  const { caller, server } = policy;
  let value = given;
  for (const hook of endpoint.rules.hooksFor(server.name, on)) {
    const tool = use.tool ? toolFactsOf(use.tool) : NO_TOOL;
    const prompt = use.tool ? undefined : offer?.name;
    const judged = on === 'call' ? { args: value } : { args: use.args, result: value };
    const decision = await hook({ on, method, caller, server, tool, prompt, ...judged }, signal).catch(() => {
      signal.throwIfAborted();
      throw new RuleError(`${STOPS[on]}, because the operator's hook gave no answer.`, 'hook_unavailable');
    });
    const why = decision.message ? `: ${cut(decision.message, LONGEST_MESSAGE)}` : '';
    if (!decision.allow) throw new RuleError(sentence(`${STOPS[on]} by the operator's hook${why}`), 'hook_denied');
    value = decision[on === 'call' ? 'args' : 'result'] ?? value;
  }
  return value;
}
