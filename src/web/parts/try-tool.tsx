// A form from a tool's input schema, and what the gateway answers to it.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { recordOf } from '../draft.js';
import { callTool, type ToolResult } from '../gateway.js';
import { useAction } from '../loading.js';
import { useSession } from '../session.js';
import { Select, submitted, TextField } from './fields.js';
import { Snippet } from './layout.js';
import { Failure, Notice } from './states.js';

interface Input {
  name: string;
  /** Any other is written as JSON. */
  isText: boolean;
  isRequired: boolean;
  choices?: string[];
  hint: string;
  description?: string;
}

const EXAMPLES: Record<string, string> = {
  integer: '3',
  number: '1.5',
  array: '["one", "another"]',
  object: '{"a": 1}',
};

function inputsOf({ inputSchema }: Schemas['Tool']): Input[] {
  const { properties, required } = recordOf(inputSchema);
  return Object.entries(recordOf(properties)).map(([name, property]) => {
    const schema = recordOf(property);
    const branches = [schema, ...[schema.anyOf ?? schema.oneOf ?? []].flat().map(recordOf)];
    const types = branches.flatMap(({ type }) => type ?? []).map(String);
    const values = Array.isArray(schema.enum) ? schema.enum : types[0] === 'boolean' ? [true, false] : undefined;
    const isText = values
      ? values.every((value) => typeof value === 'string')
      : types.length === 0 || types.includes('string');
    return {
      name,
      isText,
      isRequired: Array.isArray(required) && required.includes(name),
      description: typeof schema.description === 'string' ? schema.description : undefined,
      choices: values?.map((value) => (isText ? value : JSON.stringify(value))),
      hint: (!isText && Object.hasOwn(EXAMPLES, types[0] ?? '') && EXAMPLES[types[0] ?? '']) || '',
    };
  });
}

function argumentOf({ name, isText, hint }: Input, text: string): unknown {
  if (isText) return text;
  try {
    return JSON.parse(text, (_, value) => {
      if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) throw new RangeError();
      return value;
    });
  } catch (error) {
    if (error instanceof RangeError) throw new Error(`A number in ${name} is too large to be sent exactly from here.`);
    throw new Error(`The value of ${name} must be written ${hint ? `like ${hint}` : 'as JSON'}.`);
  }
}

function Result({ content = [], structuredContent, isError }: ToolResult): JSX.Element {
  const parts = content.map(({ type, text }) => (type === 'text' ? text : `(${type}, which is not shown here)`));
  const text = parts.join('\n') || JSON.stringify(structuredContent, null, 2) || '(empty)';
  if (!isError) return <Snippet label="Its result" text={text} />;
  return (
    <Notice tone="bad">
      <span class="exact">{text}</span>
    </Notice>
  );
}

export function TryTool({ server, tool }: { server: string; tool: Schemas['Tool'] }): JSX.Element {
  const session = useSession();
  const [typed, setTyped] = useState(new Map<string, string>());
  const [result, setResult] = useState<ToolResult>();
  const { busy, error, run } = useAction();
  const inputs = inputsOf(tool);
  async function call(): Promise<void> {
    setResult(undefined);
    const given = inputs.filter(({ name }) => typed.get(name));
    const args = Object.fromEntries(given.map((input) => [input.name, argumentOf(input, typed.get(input.name) ?? '')]));
    setResult(await callTool(session, server, tool.name, args));
  }
  function fieldOf({ name, isRequired: required, choices, hint }: Input): JSX.Element {
    const control = {
      label: required ? name : `${name} (optional)`,
      required,
      value: typed.get(name) ?? '',
      onChange: (value: string) => setTyped(new Map(typed).set(name, value)),
    };
    return choices ? (
      <Select {...control} none="Not given" options={choices} labelOf={String} />
    ) : (
      <TextField {...control} placeholder={hint} />
    );
  }
  return (
    <>
      <form class="row" onSubmit={submitted(() => busy || run(call))}>
        {inputs.map(fieldOf)}
        <button type="submit" class="primary" aria-disabled={busy}>
          {busy ? 'Calling…' : 'Call it'}
        </button>
      </form>
      {inputs.map(
        ({ name, description }) =>
          description && (
            <p class="muted small">
              <code>{name}</code>: <bdi>{description}</bdi>
            </p>
          ),
      )}
      <p class="muted small">
        This is a real call in your name, under the same rules and in the same log as your editor's.
      </p>
      <Failure error={error} />
      <div role="status">{result && <Result {...result} />}</div>
    </>
  );
}
