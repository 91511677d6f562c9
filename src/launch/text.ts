// A value of a launch: the publisher's literal text, and blanks that the person fills in.
import type { Schemas } from '../generated/api.js';

export type Input = Schemas['ServerInput'] & {
  name?: string;
  valueHint?: string;
  variables?: Schemas['InputVariables'];
};

export interface Blank {
  name: string;
  description?: string;
  isSecret: boolean;
  isOptional?: boolean;
}

export type Text = (string | Blank)[];

/** Why a source cannot be launched. The message names no part of the entry, so that reasons can be counted. */
export class Unlaunchable extends Error {}

/** `{variable}`, and what publishers write for a value that the person is to put in. */
const PLACEHOLDER =
  /(\$?\{[\w.:-]{1,100}\}|\$[A-Za-z_]\w{0,100}|<[\w .-]{1,100}>|\[your[\w -]{1,100}\]|(?<![\w-])your(?:[-_][\w-]{1,100}|(?:user)?name\b)|\/path\/to\/[\w./-]{0,200})/i;
/** What an editor or a shell would expand, and what no line of settings should hold. */
const UNSAFE = /\$(?:[{(\w]|$)|[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]/u;

export const isInert = (text: string): boolean => !UNSAFE.test(text);

export const isBlank = (piece: string | Blank): piece is Blank => typeof piece !== 'string';

/** Undefined where it has a blank. */
export const literalOf = (text: Text): string | undefined => (text.some(isBlank) ? undefined : text.join(''));

export const fill = (text: Text, spell: (blank: Blank) => string): string =>
  text.map((piece) => (isBlank(piece) ? spell(piece) : piece)).join('');

function blankFor(name: string, { description, placeholder, choices, isSecret = false }: Input): Blank {
  const hints = [
    description,
    placeholder && `such as ${placeholder}`,
    choices?.length && `one of ${choices.join(', ')}`,
  ];
  return { name, description: hints.filter(Boolean).join('; ') || undefined, isSecret };
}

/** A secret's default is only ever an example. */
const givenBy = ({ value, default: fallback, isSecret }: Input): string | undefined =>
  value ?? (isSecret ? undefined : fallback);

function piecesOf(template: string, owner: Input, ownName: string): Text {
  const { variables = {} } = owner;
  return template.split(PLACEHOLDER).flatMap((piece, index) => {
    if (index % 2 === 0) return piece;
    const name = /^\$?\{(.*)\}$/.exec(piece)?.[1];
    const variable = name !== undefined && Object.hasOwn(variables, name) ? variables[name] : undefined;
    if (!variable || !name)
      return blankFor(name ?? (piece === template ? ownName : piece.replace(/[<>$[\]]/g, '')), owner);
    const described = {
      ...variable,
      description: variable.description ?? owner.description,
      isSecret: variable.isSecret ?? owner.isSecret,
      variables: {},
    };
    const given = givenBy(variable);
    return given === undefined ? blankFor(name, described) : piecesOf(given, described, name);
  });
}

/** Checks the pieces once they are joined, since `$` and `{env:…}` can come from two variables. */
export function checked(pieces: Text): Text {
  const text: Text = [];
  for (const piece of pieces.filter((piece) => piece !== '')) {
    const last = text.at(-1);
    if (typeof last === 'string' && !isBlank(piece)) text[text.length - 1] = last + piece;
    else text.push(piece);
  }
  if (text.some((piece) => !isBlank(piece) && !isInert(piece)))
    throw new Unlaunchable('It holds text that an editor would expand, or a control character');
  return text;
}

export function textOf(input: Input): Text {
  const [name, given] = [input.valueHint ?? input.name ?? 'value', givenBy(input)];
  return given === undefined ? [blankFor(name, input)] : checked(piecesOf(given, input, name));
}

export const isNeeded = ({ value, isRequired }: Input): boolean => value !== undefined || isRequired === true;

/** What a snippet leaves out, as the person is told of it. */
export const optionOf = (input: Input): Blank => ({
  ...blankFor(input.name ?? input.valueHint ?? 'value', input),
  isOptional: true,
});
