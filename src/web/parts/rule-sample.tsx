// Judges a sample call. No server is asked.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { faultIn } from '../draft.js';
import { useAction } from '../loading.js';
import { useSession } from '../session.js';
import { CLASSIFICATIONS, capitalised, type Tone } from '../words.js';
import { Checkbox, Choices, CodeField, ListField, submitted, TextField } from './fields.js';
import { Judgement } from './judgement.js';
import { ExactJson, Panel } from './layout.js';
import { Failure, InView, Notice } from './states.js';
import { Revealed } from './text.js';

const BLANK = {
  serverId: '',
  tool: '',
  args: '',
  result: '',
  isOther: false,
  caller: { id: '', email: '', tenant: '', groups: [] as string[] },
  seen: { servers: [] as string[], classifications: [] as string[], personalData: false, untrusted: false },
};
const OUTCOMES: Record<Schemas['RuleTestResult']['outcome'], [label: string, tone: Tone]> = {
  allow: ['The rules allow it', 'good'],
  confirm: ['It needs a confirmation', 'warn'],
  deny: ['It is refused', 'bad'],
};

function objectIn(label: string, text: string): Record<string, unknown> | undefined {
  if (!text.trim()) return undefined;
  const fault = faultIn(text);
  if (fault) throw new Error(`${label}: ${fault.message}, at character ${fault.offset + 1}`);
  return JSON.parse(text);
}

function Verdict({ of }: { of: Schemas['RuleTestResult'] }): JSX.Element {
  const [label, tone] = OUTCOMES[of.outcome];
  return (
    <div class="stack tight">
      <Notice tone={tone}>
        {label}.{of.decidedBy.length > 0 && ` Decided by ${of.decidedBy.join(', ')}.`}
      </Notice>
      {of.judgement.matches.length === 0 && <p>No rule matches.</p>}
      <Judgement isSample of={of.judgement} />
      {Object.entries(of.failures).map(([rule, why]) => (
        <Revealed text={`The condition of ${rule} failed: ${why}`} />
      ))}
      {of.message && <Revealed text={`The caller is told: ${of.message}`} />}
      {of.arguments && <ExactJson label="The arguments that the server would get" value={of.arguments} />}
      {of.result && <ExactJson label="The result that the caller would get" value={of.result} />}
    </div>
  );
}

export function RuleSample({ drafts }: { drafts?: Schemas['RuleTest']['drafts'] }): JSX.Element {
  const { client } = useSession();
  const [form, setForm] = useState(BLANK);
  const [answer, setAnswer] = useState<{ to: string; verdict: Schemas['RuleTestResult'] }>();
  const question = JSON.stringify([form, drafts]);
  const { busy, error, run } = useAction(question);
  const { caller, seen } = form;
  const set = (field: keyof typeof form) => (value: unknown) => setForm({ ...form, [field]: value });
  const setCaller = (field: keyof typeof caller) => (value: unknown) => set('caller')({ ...caller, [field]: value });
  const setSeen = (field: keyof typeof seen) => (value: unknown) => set('seen')({ ...seen, [field]: value });
  async function judge(): Promise<void> {
    setAnswer(undefined);
    const verdict = await client.testRules({
      serverId: form.serverId.trim(),
      tool: form.tool.trim(),
      arguments: objectIn('Arguments', form.args),
      result: objectIn('Result', form.result),
      caller: form.isOther ? caller : undefined,
      seen,
      drafts,
    });
    setAnswer({ to: question, verdict });
  }
  return (
    <Panel title="Try a call">
      <p class="muted">
        It is judged by the saved rules{drafts && ', and by the form above as if that were saved'}. No server or hook is
        asked.
      </p>
      <form class="stack tight" onSubmit={submitted(() => run(judge))}>
        <div class="row">
          <TextField required label="Server" value={form.serverId} onChange={set('serverId')} />
          <TextField required label="Tool" value={form.tool} onChange={set('tool')} />
        </div>
        <CodeField label="Arguments" placeholder='{"repo": "docs"}' value={form.args} onChange={set('args')} />
        <CodeField
          label="Result, if there is one to judge"
          placeholder='{"content": [{"type": "text", "text": "Hello"}]}'
          value={form.result}
          onChange={set('result')}
        />
        <Checkbox label="As another caller" value={form.isOther} onChange={set('isOther')} />
        {form.isOther && (
          <div class="row">
            <TextField label="Their id" value={caller.id} onChange={setCaller('id')} />
            <TextField label="Their email" value={caller.email} onChange={setCaller('email')} />
            <TextField label="Their tenant" value={caller.tenant} onChange={setCaller('tenant')} />
            <ListField lines label="Their groups" value={caller.groups} onChange={setCaller('groups')} />
          </div>
        )}
        <details>
          <summary>What the caller was given in the last hour</summary>
          <div class="stack tight">
            <ListField label="From these servers" value={seen.servers} onChange={setSeen('servers')} />
            <Choices
              label="Data that is"
              options={Object.fromEntries(CLASSIFICATIONS.map((one) => [one, capitalised(one)]))}
              value={seen.classifications}
              onChange={setSeen('classifications')}
            />
            <Checkbox label="Personal data" value={seen.personalData} onChange={setSeen('personalData')} />
            <Checkbox label="Untrusted text" value={seen.untrusted} onChange={setSeen('untrusted')} />
          </div>
        </details>
        <Failure error={error} />
        <div class="actions">
          <button type="submit" disabled={busy}>
            Judge it
          </button>
        </div>
      </form>
      {answer?.to === question && (
        <InView of={answer}>
          <Verdict of={answer.verdict} />
        </InView>
      )}
    </Panel>
  );
}
