import type { Schemas } from '../../client/index.js';
import { count, indent, table, yesNo } from './text.js';

const HEADING = [
  'ID',
  'NAME',
  'ROLES',
  'NAMESPACES',
  'GROUPS',
  'TENANT',
  'AUTO-APPROVE',
  'EXPIRES',
  'PERSON',
  'SERVERS',
];

function row(key: Schemas['Key']): (string | undefined)[] {
  const lists = [key.roles, key.namespaces, key.groups].map((items) => items.join(',') || undefined);
  const person = key.person && `${key.personal ? 'acts as' : 'for'} ${key.person.name}`;
  const autoApprove = key.personal ? undefined : yesNo(key.autoApprove);
  return [key.id, key.name, ...lists, key.tenant, autoApprove, key.expiresAt, person, key.servers?.join(',')];
}

export const keyTable = (keys: Schemas['Key'][]): string[] =>
  keys.length > 0 ? table([HEADING, ...keys.map(row)]) : [];

export function traceLines(
  id: string,
  { key, person, deleted, outliving, deletedKeys, learned }: Schemas['KeyTrace'],
): string[] {
  const state = deleted ? `was deleted by ${deleted.by.name} at ${deleted.at}` : 'is not deleted';
  const actor = person ? `'${person.id.replaceAll("'", "'\\''")}'` : id;
  const other = person ? `${id} is the person ${person.name}.` : `No key is known to have had the id ${id}.`;
  return [
    key ? `The key ${id} of ${key.name} ${state}.` : other,
    ...(key && person ? [`It acts as ${person.name}, so what follows is all that they did, with it or without.`] : []),
    `${count(outliving.length, 'key')} may be in the same hands.`,
    ...indent(table(outliving.map(({ key, how, by }) => [key.id, key.name, `${how} by ${by.name} (${by.id})`]))),
    ...deletedKeys.map((one) => `So may ${one.name} have been, which is deleted: lookout keys trace ${one.id}`),
    `Search is steered by ${count(learned.length, 'goal')} from it.`,
    ...indent(table(learned.map(({ serverId, tool, goal }) => [serverId, tool, goal]))),
    `Its logs: lookout audit --actor ${actor}, the same with --reads, and lookout usage --calls --caller ${actor}`,
  ];
}
