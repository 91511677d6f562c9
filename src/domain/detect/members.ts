// Lists what a JSON value holds, and makes a copy with some of it changed. Neither recurses, as a server sets the depth.
import { isUtf8 } from 'node:buffer';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { JsonObject } from '../document/json.js';

export type Place = 'arguments' | 'result';

/** `message` and `block` are laid out by the protocol. In `data`, a server or a caller chose every name. */
type Level = 'message' | 'requests' | 'block' | 'data';

export interface Member {
  /** Its place in the list, where it comes after its parent. */
  index: number;
  parent: Member | undefined;
  key: string | number;
  value: unknown;
  level: Level;
  /** What there is to look into in its value. */
  text: string;
  /** Where the value is the text in base64. */
  encoding: BufferEncoding | undefined;
}

const IN_MESSAGE = /^(?:result|params|task|messages|_meta|io\.modelcontextprotocol\/related-task)$/;
/** Handles that a client gives back as they are, and shows to no model. */
const HANDLE = /^(?:taskId|requestState|progressToken|nextCursor|elicitationId)$/;
const TEXTUAL =
  /^text\/|[/+-](?:json|ndjson|jsonl|xml|yaml|toml|javascript|typescript|sh|sql|csv|pem-file|urlencoded|rfc822)\s*(?:;|$)/i;
const NOT_BASE64 = /[^A-Za-z0-9+/=\r\n]/;
/** No shorter number has the form of anything. */
const SMALLEST_NUMBER = 1e8;
const MEMBERS_A_TURN = 20_000;

function levelOf({ level }: Member, key: string | number): Level {
  if (level === 'data' || typeof key === 'number') return level;
  if (level === 'requests') return 'message';
  if (level === 'block') return key === 'resource' || key === 'content' ? 'block' : 'data';
  if (key === 'content' || key === 'contents') return 'block';
  if (key === 'inputRequests') return 'requests';
  return IN_MESSAGE.test(key) ? 'message' : 'data';
}

/** Sets what is looked into of a field of the protocol. Returns the sort of content, if it cannot be looked into. */
function readField(member: Member, parent: Member): string | undefined {
  const { key, value } = member;
  if (parent.level === 'message' && HANDLE.test(String(key))) member.text = '';
  if (parent.level !== 'block' || typeof value !== 'string') return undefined;
  const { type, mimeType } = parent.value as JsonObject;
  const isMedia = key === 'data' && (type === 'image' || type === 'audio');
  if (!isMedia && key !== 'blob') return undefined;
  // It is searched as it is written, and a lenient client may still decode it.
  if (NOT_BASE64.test(value)) return isMedia ? type : 'binary';
  member.text = '';
  if (isMedia) return type;
  const media = typeof mimeType === 'string' ? mimeType : '';
  if (!TEXTUAL.test(media)) return /^(?:image|audio)(?=\/)/.exec(media)?.[0] ?? 'binary';
  const bytes = Buffer.from(value, 'base64');
  // Latin-1 gives any bytes back as they were, but it may not be what they mean.
  member.encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
  member.text = bytes.toString(member.encoding);
  return member.encoding === 'latin1' || bytes.includes(0) ? 'binary' : undefined;
}

function textOf(value: unknown): string {
  if (typeof value === 'number') return Math.abs(value) < SMALLEST_NUMBER ? '' : String(value);
  return typeof value === 'string' ? value : '';
}

export async function membersOf(root: unknown, place: Place): Promise<{ members: Member[]; uninspected: string[] }> {
  const members: Member[] = [];
  const uninspected = new Set<string>();
  const add = (parent: Member | undefined, key: string | number, value: unknown, level: Level): Member => {
    const member = { index: members.length, parent, key, value, level, text: textOf(value), encoding: undefined };
    members.push(member);
    return member;
  };
  add(undefined, 0, root, place === 'result' ? 'message' : 'data');
  for (const parent of members) {
    const holder = parent.value as JsonObject;
    if (typeof holder !== 'object' || holder === null) continue;
    for (const key of Array.isArray(holder) ? holder.keys() : Object.keys(holder)) {
      const member = add(parent, key, holder[key], levelOf(parent, key));
      const sort = parent.level === 'data' ? undefined : readField(member, parent);
      if (sort) uninspected.add(sort);
      if (members.length % MEMBERS_A_TURN === 0) await nextTurn();
    }
  }
  return { members, uninspected: [...uninspected].sort() };
}

export interface Change {
  key?: string;
  value?: unknown;
}

function copyOf(holder: object, changes: Map<string | number, Change>): object {
  const changed = (key: string | number, value: unknown): unknown => changes.get(key)?.value ?? value;
  if (Array.isArray(holder)) return holder.map((value, index) => changed(index, value));
  const taken = new Set(Object.keys(holder));
  let count = 1;
  const entries = Object.entries(holder).map(([key, value]) => {
    const change = changes.get(key);
    if (change?.key === undefined) return [key, changed(key, value)];
    // Two keys may have become the same.
    const wanted = change.key;
    while (taken.has(change.key)) change.key = `${wanted}${++count}`;
    taken.add(change.key);
    return [change.key, changed(key, value)];
  });
  return Object.fromEntries(entries);
}

/** A changed copy of `top` that shares its unchanged parts. If a change's new key is taken, it gets the key used. */
export function withChanges(top: Member, changes: Map<Member, Change>): unknown {
  const inside = new Map<Member, Map<string | number, Change>>();
  for (const member of changes.keys()) {
    for (let above = member.parent; above && !inside.has(above); above = above.parent) inside.set(above, new Map());
  }
  const touched = [...new Set([...changes.keys(), ...inside.keys()])].sort((a, b) => b.index - a.index);
  for (const member of touched) {
    const change = changes.get(member) ?? {};
    const below = inside.get(member);
    if (below) change.value = copyOf(member.value as object, below);
    if (member === top) return change.value ?? top.value;
    if (member.parent) inside.get(member.parent)?.set(member.key, change);
  }
  return top.value;
}
