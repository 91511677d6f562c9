import type { Schemas } from '../../client/index.js';
import { isObject } from '../../domain/document/json.js';
import { NOUNS } from '../../offers/forms.js';
import { healthText } from './entry.js';
import { fields, indent, section } from './text.js';

export const jsonLines = (value: unknown): string[] =>
  value === undefined ? [] : JSON.stringify(value, null, 2).split('\n');

/** Narrows a change of objects down to the fields that differ, so that one altered word is not lost in a schema. */
function narrow({ path, before, after }: Schemas['Change']): Schemas['Change'][] {
  if (JSON.stringify(before) === JSON.stringify(after)) return [];
  if (!isObject(before) || !isObject(after)) return [{ path, before, after }];
  const [earlier, later] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...earlier.keys(), ...later.keys()])].flatMap((key) =>
    narrow({ path: path ? `${path}.${key}` : key, before: earlier.get(key), after: later.get(key) }),
  );
}

export function changeLines(change: Schemas['Change']): string[] {
  return narrow(change).flatMap(({ path, before, after }) => [
    ...(path ? [path] : []),
    ...indent([...jsonLines(before).map((line) => `- ${line}`), ...jsonLines(after).map((line) => `+ ${line}`)]),
  ]);
}

export const differenceLines = (difference: Schemas['Difference']): string[] => [
  `${difference.grade}: ${difference.summary}`,
  ...indent(changeLines(difference)),
];

export const findingLines = ({ rule, certainty, path, excerpt }: Schemas['Finding']): string[] => [
  `${certainty} finding: ${rule} at ${path}`,
  `  ${excerpt}`,
];

export const whyUnseen = ({ status }: Schemas['Health']): string =>
  status === 'auth_required' ? 'its tools were not seen, as it asks for a sign-in' : 'its tools were not seen';

function driftText({ drift, pinned, toolsSeen, unlisted, health }: Schemas['RemoteReport']): string {
  const failed = unlisted?.map((kind) => `${NOUNS[kind]}s`).join(' and ');
  const unseen = toolsSeen === false ? whyUnseen(health) : failed && `its ${failed} were not seen`;
  if (!unseen) return pinned || drift !== 'none' ? drift : 'nothing is pinned yet';
  return drift === 'none' ? `not known: ${unseen}` : `${drift}, as far as is known: ${unseen}`;
}

export function remoteSection(remote: Schemas['RemoteReport'], more: string[] = []): string[] {
  const { observation, toolsSeen, unlisted } = remote;
  const dated = (label: string, kind?: Schemas['OfferKind']): string =>
    toolsSeen === false || (kind && unlisted?.includes(kind)) ? `${label}, seen earlier` : label;
  return section(`${remote.url} (${remote.type})`, [
    ...fields({
      Health: remote.type === 'package' ? undefined : healthText(remote.health),
      Seen: remote.type === 'package' && !observation ? 'never, so its declared tools stand' : undefined,
      'Reported by': remote.reported && `${remote.reported.by}, at ${remote.reported.at}`,
      [dated('Protocol')]: observation?.supportedVersions,
      [dated('Tools')]: observation?.tools?.map(({ name }) => name),
      [dated('Prompts', 'prompts')]: observation?.prompts?.map(({ name }) => name),
      [dated('Templates', 'resourceTemplates')]: observation?.resourceTemplates?.map(({ name }) => name),
      Issuers: observation?.authorisation?.issuers,
      Scopes: observation?.authorisation?.scopes,
      Drift: driftText(remote),
    }),
    ...remote.differences.flatMap(differenceLines),
    ...remote.findings.flatMap(findingLines),
    ...more,
  ]);
}
