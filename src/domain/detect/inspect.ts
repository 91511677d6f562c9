// Looks into what a call sends and what comes back.
import { scanText, textsOf } from '../scan/scan.js';

export type Kind = 'secret' | 'personal_data' | 'instruction';

export interface Inspection {
  found: Kind[];
  uninspected: string[];
}

const FORMS = { secret: /\b(?:AKIA[A-Z0-9]{16}|ghp_\w{36})\b/g, personal_data: /\b4\d{3}(?:[ -]?\d{4}){3}\b/g };

function redactText(text: string, kind: Kind): string {
  if (kind === 'instruction') return scanText(text, '').length > 0 ? '[redacted: instruction]' : text;
  return text.replace(FORMS[kind], `[redacted: ${kind}]`);
}

export async function inspect(value: unknown, kinds: Kind[], _place: 'arguments' | 'result'): Promise<Inspection> {
  const texts = textsOf(value);
  return { found: kinds.filter((kind) => texts.some(({ text }) => redactText(text, kind) !== text)), uninspected: [] };
}

export async function redact<Value>(
  value: Value,
  kinds: Kind[],
  _place: 'arguments' | 'result',
  _outputSchema?: unknown,
): Promise<{ value: Value; fitsSchema: boolean }> {
  const json = JSON.stringify(value, (_key, item) =>
    typeof item === 'string' ? kinds.reduce(redactText, item) : item,
  );
  return { value: JSON.parse(json), fitsSchema: true };
}
