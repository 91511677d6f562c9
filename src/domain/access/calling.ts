// Who may call which server through the hosted gateway. Being able to find a server gives no such right.
import { matchesPattern } from '../catalogue/names.js';
import type { Caller } from './caller.js';

export interface CallRule {
  servers: string[];
  groups?: string[];
}

export const rulesAbout = (rules: CallRule[], name: string): CallRule[] =>
  rules.filter(({ servers }) => servers.some((pattern) => matchesPattern(pattern, name)));

export const admits = ({ groups }: CallRule, caller: Caller): boolean =>
  groups?.some((group) => caller.groups.includes(group)) ?? true;

export const mayCall = (rules: CallRule[], caller: Caller, name: string): boolean =>
  (caller.servers?.some((pattern) => matchesPattern(pattern, name)) ?? true) &&
  rulesAbout(rules, name).some((rule) => admits(rule, caller));
