// Turns the claims of a verified token into a caller, by the operator's rules.

import { matchesAny } from '../../offers/patterns.js';
import { isObject } from '../document/json.js';
import type { Caller, Role } from './caller.js';

export type Claims = Record<string, unknown>;

export interface ClaimRule {
  /** Every claim named here must have a value that fits one of its patterns. */
  when: Record<string, string[]>;
  roles: Role[];
  namespaces: string[];
  groups: string[];
  tenant?: string;
  autoApprove: boolean;
}

export interface Issuer {
  issuer: string;
  audiences: string[];
  jwksUri?: string;
  groupsClaim?: string;
  tenantClaim?: string;
  /** What a client has to put before a scope to ask this issuer for it. */
  scopePrefix?: string;
  rules: ClaimRule[];
}

export const SCOPES = { read: 'mcp-registry:read', write: 'mcp-registry:write' };

export const scopesToAsk = (issuer: Issuer | undefined): string[] =>
  Object.values(SCOPES).map((scope) => (issuer?.scopePrefix ?? '') + scope);

/** A claim's name may itself hold dots, so it is tried whole before it is tried as a path. */
function valuesOf(claims: Claims, name: string | undefined): string[] {
  if (name === undefined) return [];
  const value =
    claims[name] ??
    name.split('.').reduce<unknown>((parent, key) => (isObject(parent) ? parent[key] : undefined), claims);
  return [value].flat().flatMap((item) => (['string', 'number', 'boolean'].includes(typeof item) ? String(item) : []));
}

export const firstOf = (claims: Claims, ...names: string[]): string | undefined =>
  names.flatMap((name) => valuesOf(claims, name))[0];

const applies = ({ when }: ClaimRule, claims: Claims): boolean =>
  Object.entries(when).every(([name, patterns]) => valuesOf(claims, name).some((value) => matchesAny(patterns, value)));

/** A `{claim}` stands for one label of a namespace, so that a claim cannot reach into another's. */
function namespacesOf(rules: ClaimRule[], claims: Claims): string[] {
  const label = (name: string): string => firstOf(claims, name)?.match(/^[a-zA-Z0-9-]+$/)?.[0] ?? '{}';
  const filled = rules.flatMap(({ namespaces }) =>
    namespaces.map((text) => text.replace(/\{(.+?)\}/g, (_, name) => label(name))),
  );
  return [...new Set(filled.filter((namespace) => !namespace.includes('{')))];
}

export function callerFrom(claims: Claims, issuer: Issuer): Caller {
  const rules = issuer.rules.filter((rule) => applies(rule, claims));
  const subject = String(claims.sub);
  const client = firstOf(claims, 'azp', 'client_id', 'appid', 'cid');
  const scopes = ['scope', 'scp'].flatMap((name) => valuesOf(claims, name)).flatMap((list) => list.split(' '));
  // Entra ID leaves the prefix out of a token, and other issuers keep it.
  const has = (scope: string): boolean => scopes.includes(scope) || scopes.includes((issuer.scopePrefix ?? '') + scope);
  const namespaces = namespacesOf(rules, claims);
  // A rule's automatic approval must not spread to namespaces that only other rules grant.
  const approving = rules.filter(({ autoApprove }) => autoApprove);
  const approved = approving.some((rule) => rule.namespaces.length === 0)
    ? namespaces
    : namespacesOf(approving, claims);
  return {
    id: `${issuer.issuer}#${subject}`,
    credential: 'issuer_token',
    email: claims.email_verified === false ? undefined : firstOf(claims, 'email'),
    name: firstOf(claims, 'preferred_username', 'email') ?? subject,
    roles: [...new Set(rules.flatMap(({ roles }) => roles))],
    namespaces,
    groups: [...new Set([...valuesOf(claims, issuer.groupsClaim), ...rules.flatMap(({ groups }) => groups)])],
    tenant: rules.find(({ tenant }) => tenant !== undefined)?.tenant ?? valuesOf(claims, issuer.tenantClaim)[0],
    workload: client ?? subject,
    user: client === undefined || client === subject || claims.idtyp === 'app' ? undefined : subject,
    autoApprove: approving.length > 0 && namespaces.every((namespace) => approved.includes(namespace)),
    readOnly: has(SCOPES.read) && !has(SCOPES.write),
  };
}
