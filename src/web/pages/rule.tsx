// The form of one call rule.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { useEdits } from '../edits.js';
import { useAction, useLoad } from '../loading.js';
import { CodeField, ListField, Select, submitted, TextField } from '../parts/fields.js';
import { Heading } from '../parts/layout.js';
import { NearMisses } from '../parts/near-misses.js';
import { RuleSample } from '../parts/rule-sample.js';
import { Failure, Loaded, Notice, Outcome } from '../parts/states.js';
import { Unsaved } from '../parts/unsaved.js';
import { href, type Route, replaceRoute } from '../route.js';
import { useSession } from '../session.js';

type Rule = Schemas['CallRule'];

/** A new rule only reports, so that it can be watched before it stops anybody. */
const BLANK: Rule = { id: '', servers: ['*'], on: 'call', effect: 'deny', mode: 'report' };
const STAGES = { call: 'The call', result: 'The result' };
const EFFECTS = {
  deny: 'Deny',
  confirm: 'Ask for a confirmation',
  redact: 'Redact',
  warn: 'Warn the model',
  waive: 'Waive the confirmation of capability_execute_write',
};
const MODES = { report: 'Only report', enforce: 'Enforce' };

const unlessEmpty = (list?: string[]): string[] | undefined => (list?.length ? list : undefined);

const requestOf = ({ id: _, tools, groups, by, when, message, ...rest }: Rule): Schemas['CallRuleRequest'] => ({
  ...rest,
  tools: unlessEmpty(tools),
  groups: unlessEmpty(groups),
  by: rest.effect === 'confirm' ? unlessEmpty(by) : undefined,
  when: when?.trim() ? when : undefined,
  message: message?.trim() ? message : undefined,
});

function Fields({ rule, onChange }: { rule: Rule; onChange(edit: Partial<Rule>): void }): JSX.Element {
  const set = (field: keyof Rule) => (value: unknown) => onChange({ [field]: value });
  const choice = (label: string, field: 'on' | 'effect' | 'mode', labels: Record<string, string>): JSX.Element => (
    <Select
      label={label}
      options={Object.keys(labels)}
      labelOf={(option) => labels[option] ?? option}
      value={rule[field]}
      onChange={set(field)}
    />
  );
  return (
    <>
      <div class="row">
        <ListField lines label="Servers, such as com.example/*" value={rule.servers} onChange={set('servers')} />
        <ListField lines label="Only these tools" value={rule.tools ?? []} onChange={set('tools')} />
        <ListField lines label="Only callers in these groups" value={rule.groups ?? []} onChange={set('groups')} />
      </div>
      <NearMisses patterns={rule.servers} />
      <NearMisses patterns={rule.tools ?? []} among={{ toolsOf: rule.servers }} />
      <CodeField label="Condition (when)" placeholder="Always" value={rule.when ?? ''} onChange={set('when')} />
      <p class="muted small">
        In CEL, over <code>args</code>, <code>tool</code>, <code>caller</code>, <code>server</code>, <code>found</code>{' '}
        and <code>seen</code>. For example <code>tool.openWorld && 'secret' in found</code>
      </p>
      <div class="row">
        {choice('Judges', 'on', STAGES)}
        {choice('Effect', 'effect', EFFECTS)}
        {choice('Mode', 'mode', MODES)}
      </div>
      {rule.effect === 'confirm' && (
        <ListField
          lines
          label="Groups of which another person confirms, in place of the caller"
          value={rule.by ?? []}
          onChange={set('by')}
        />
      )}
      <TextField label="Message" value={rule.message ?? ''} onChange={set('message')} />
    </>
  );
}

function RuleForm({ id, stored, onTried }: { id?: string; stored?: Rule; onTried(): void }): JSX.Element {
  const { client } = useSession();
  const draft = useEdits(`rule ${id ?? ''}`, stored);
  const { base, edits } = draft;
  const [isSaved, setSaved] = useState(false);
  const [editCount, setEditCount] = useState(0);
  const { busy, error, run } = useAction(String(editCount));
  const rule = { ...(stored ?? base ?? { ...BLANK, id: id ?? '' }), ...edits };
  const name = rule.id.trim();
  function edit(more: Partial<Rule>): void {
    setSaved(false);
    setEditCount(editCount + 1);
    draft.edit(more);
  }
  async function save(): Promise<void> {
    setSaved(false);
    const current = (await client.listRules()).rules.find((other) => other.id === name);
    if (!id && current) throw new Error(`There is a rule ${name} already. Choose another id.`);
    if (draft.isOvertakenBy(current, current ? {} : rule)) {
      throw new Error(
        current
          ? 'Somebody has changed this rule, as shown below. Save again to put your edits on top of that.'
          : 'Somebody has deleted this rule. Save again to make it anew.',
      );
    }
    const saved = await client.putRule(name, requestOf({ ...(current ?? rule), ...edits }));
    draft.onSaved(id ? saved : undefined);
    if (!id) return replaceRoute(href(['rules']));
    setSaved(true);
  }
  return (
    <>
      {id && !stored && <Notice tone="warn">There is no rule of this id now. Saving makes it.</Notice>}
      {rule.set && (
        <Notice>The files of {rule.set} manage this rule. Applying them again undoes a change made here.</Notice>
      )}
      <form class="panel" onSubmit={submitted(() => run(() => save().finally(onTried)))}>
        {!id && (
          <TextField required label="Id" placeholder="only-docs" value={rule.id} onChange={(id) => edit({ id })} />
        )}
        <Fields rule={rule} onChange={edit} />
        <Failure error={error} />
        <Unsaved of={draft} />
        <Outcome text={isSaved && !edits ? `The rule ${name} is saved.` : undefined} />
        <div class="actions">
          <button type="submit" class="primary" disabled={busy}>
            {id ? 'Save' : 'Create the rule'}
          </button>
        </div>
      </form>
      <RuleSample drafts={{ [name || 'new-rule']: requestOf(rule) }} />
    </>
  );
}

export function RulePage({ path: [, , id] }: Route): JSX.Element {
  const { client } = useSession();
  const list = useLoad('', (signal) => client.listRules({ signal }));
  return (
    <>
      <Heading title={id ? `Rule ${id}` : 'New rule'}>
        <a href={href(['rules'])}>All rules</a>
        {id && <a href={href(['rules', 'calls'], { rule: id })}>The calls that it matched</a>}
      </Heading>
      <Loaded from={list}>
        {({ rules }) => <RuleForm id={id} stored={rules.find((rule) => rule.id === id)} onTried={list.reload} />}
      </Loaded>
    </>
  );
}
