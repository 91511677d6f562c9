import type { Schemas } from '../../client/index.js';
import { table, yesNo } from './text.js';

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
