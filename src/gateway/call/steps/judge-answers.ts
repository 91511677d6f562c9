// Judges all that a server says during a call: its result, its error, its progress, its logs and its questions.
import type { RpcFault } from '../../../connector/failure.js';
import { type Fields, hasFields, type Result } from '../../../connector/messages.js';
import { markOf, toolFactsOf } from '../../../domain/rules/facts.js';
import { marked } from '../../../domain/rules/marks.js';
import { worthLogging } from '../../../domain/rules/rule.js';
import { isReadOnly } from '../../../offers/forms.js';
import { GatewayError, RpcError, RuleError } from '../../errors.js';
import { loadJudging } from '../../judging.js';
import type { ClientChannel } from '../../protocol/request.js';
import { ignore } from '../../waiting.js';
import type { Call, Ruling, Step } from '../call.js';
import { passHooks } from '../hooks.js';

/** Notices wait their turn while a large one is looked into. Further ones are dropped. */
const MOST_WAITING = 1000;
const PAYLOADS = ['content', 'structuredContent', 'contents', 'messages', 'error'];

/** Hooks and warnings are for what ends a call, and not for a question, a completion or the state of a task. */
function isOutcome({ method }: Call, result: Result): boolean {
  if (PAYLOADS.some((field) => field in result)) return true;
  const isInterim = result.resultType === 'input_required' || result.resultType === 'task' || 'task' in result;
  return !isInterim && !['tasks/get', 'tasks/update', 'completion/complete'].includes(method);
}

class Answers {
  /** The values of `untrusted` with which this call has been noted. */
  readonly #noted = new Set<boolean>();
  #notices: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  constructor(
    private readonly call: Call,
    private readonly ruling: Ruling,
  ) {}

  get channel(): ClientChannel {
    const { notify, ask } = this.call.client;
    return {
      notify: (method, params = {}) => {
        if (this.#waiting === MOST_WAITING) return;
        this.#waiting++;
        this.#notices = this.#notices
          .then(async () => notify(method, await this.#pass(params, false)))
          .catch(ignore)
          .finally(() => this.#waiting--);
      },
      ask: ask && (async (method, params, signal) => ask(method, await this.#pass(params, false), signal)),
    };
  }

  /** Before the caller has an answer, so that their next call is judged with it wherever that arrives. */
  async noteSeen(holdsInstruction: boolean): Promise<void> {
    const { policy, use } = this.ruling;
    const untrusted = holdsInstruction || (!!use.tool && toolFactsOf(use.tool).openWorld);
    if (policy.follows === 'nothing' || this.#noted.has(untrusted)) return;
    await this.call.endpoint.rules.noteSeen(markOf(policy.server, untrusted));
    this.#noted.add(untrusted);
  }

  /** A modern task holds its tool's result. */
  async passResult(answer: Result): Promise<Result> {
    await this.#notices;
    const { result, ...task } = answer;
    if (answer.taskId === undefined || !hasFields(result)) return this.#passOutcome(answer);
    return { ...(await this.#passOutcome(task)), result: await this.#passOutcome(result, true) };
  }

  /** The log has no row for a request about a task, unless it brings a result of which the rules have something to say. */
  async #passOutcome(value: Result, endsCall = isOutcome(this.call, value)): Promise<Result> {
    const { call, ruling } = this;
    const log = (outcome: 'ok' | 'failed', reason?: string): void => {
      if (call.record || !endsCall || !worthLogging(ruling.judgement)) return;
      const record = call.endpoint.beginRecord(call, { serverId: call.server.id, tool: call.offer?.name });
      record.judgement = ruling.judgement;
      record.end(outcome, reason);
    };
    try {
      const passed = await this.#pass(value, endsCall);
      log('ok');
      return passed;
    } catch (cause) {
      const error =
        cause instanceof GatewayError
          ? cause
          : new RuleError('The call ran. Its result is withheld, as it could not be checked.', 'unavailable', {
              cause,
            });
      log('failed', error.reason);
      throw error;
    }
  }

  async #pass(value: Fields, endsCall: boolean): Promise<Fields> {
    const { call, ruling } = this;
    const { policy, use } = ruling;
    const { judge, addVerdict, holdsAny, refusalIn, withEffect } = await loadJudging();
    const verdict = await judge(
      policy,
      use,
      'result',
      endsCall ? await passHooks(call, ruling, 'result', value) : value,
    );
    addVerdict(ruling.judgement, verdict);
    if (call.subject?.kind === 'resources' && (await holdsAny(call.subject.uri, verdict.found))) call.record?.dropUri();
    const refusal = refusalIn(verdict, 'result');
    if (refusal) throw new RuleError(refusal, 'result_withheld');
    await this.noteSeen(verdict.found.includes('instruction'));
    return endsCall ? marked(verdict, [...ruling.warners, ...withEffect(verdict, 'warn')]) : verdict.value;
  }
}

const concernsAnswers = ({ endpoint, method }: Call, { policy, warners }: Ruling): boolean =>
  !method.endsWith('subscribe') &&
  (policy.follows !== 'nothing' ||
    warners.length > 0 ||
    policy.rules.some(({ on }) => on === 'result') ||
    endpoint.rules.hooksFor(policy.server.name, 'result').length > 0);

export const judgeAnswers: Step = async (call, next) => {
  if (!call.ruling || !concernsAnswers(call, call.ruling)) return next(call);
  const answers = new Answers(call, call.ruling);
  // In an outage, a call that may write is refused now, and does not run only to have its result withheld.
  if (call.method === 'tools/call' && call.offer && !isReadOnly(call.offer)) await answers.noteSeen(false);
  let result: Result;
  try {
    result = await next({ ...call, client: answers.channel });
  } catch (failure) {
    if (!(failure instanceof RpcError) || failure.reason !== 'server_error') throw failure;
    const passed = await answers.passResult({ error: failure.fault });
    if (hasFields(passed.error)) throw new RpcError(passed.error as unknown as RpcFault, failure.reason);
    return passed;
  }
  return answers.passResult(result);
};
