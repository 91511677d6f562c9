import type { Schemas } from '../../generated/api.js';
import { coversName } from '../catalogue/names.js';
import { RegistryError } from '../errors.js';

export type Role = Schemas['Role'];
export type Caller = Schemas['Identity'];
export type Actor = Schemas['Actor'];

/** What an operation asks of its caller. An overseer is a publisher, who owns its namespaces, or a reviewer. */
export type Requirement = Role | 'overseer' | 'authenticated' | 'anonymous';

export const ANONYMOUS: Caller = {
  id: 'anonymous',
  name: 'anonymous',
  roles: [],
  namespaces: [],
  groups: [],
  workload: 'anonymous',
  autoApprove: false,
};

/** The holder of the metrics key, who has no role. */
export const MONITOR: Caller = { ...ANONYMOUS, id: 'monitor', name: 'monitor' };

export const VALIDATOR: Actor = { id: 'validator', name: 'validator' };

export const GATEWAY: Actor = { id: 'gateway', name: 'gateway' };

export const actorOf = ({ id, name }: Actor): Actor => ({ id, name });

export const isAnonymous = (caller: Caller): boolean => caller === ANONYMOUS;

export function hasRole({ roles }: Caller, role: Role): boolean {
  if (role === 'reader') return roles.length > 0;
  return roles.includes(role) || roles.includes('admin') || (role === 'inspector' && roles.includes('reviewer'));
}

/** The namespaces in which the caller publishes. */
export const ownNamespaces = (caller: Caller): string[] => (hasRole(caller, 'publisher') ? caller.namespaces : []);

export const owns = (caller: Caller, name: string): boolean =>
  hasRole(caller, 'admin') || ownNamespaces(caller).some((namespace) => coversName(namespace, name));

/** Owners and reviewers see everything about a name. */
export const oversees = (caller: Caller, name: string): boolean => hasRole(caller, 'reviewer') || owns(caller, name);

export const approvesItself = (caller: Caller): boolean => caller.autoApprove || hasRole(caller, 'admin');

export function requireRole(caller: Caller, requirement: Requirement): void {
  if (isAnonymous(caller)) {
    if (requirement === 'anonymous') return;
    throw new RegistryError('unauthenticated', 'Send a key or a token as "Authorization: Bearer …"');
  }
  if (requirement === 'authenticated') return;
  const accepted: Role[] =
    requirement === 'overseer' ? ['publisher', 'reviewer'] : [requirement === 'anonymous' ? 'reader' : requirement];
  if (!accepted.some((role) => hasRole(caller, role))) {
    throw new RegistryError('forbidden', `This needs the role ${accepted.join(' or ')}`);
  }
}

export function requireWriteScope({ readOnly }: Caller): void {
  if (readOnly) throw new RegistryError('forbidden', 'This needs the scope mcp-registry:write');
}

/** For a use case that changes something. */
export function requireWriter(caller: Caller, requirement: Requirement): void {
  requireRole(caller, requirement);
  requireWriteScope(caller);
}

// The refusal depends on the name alone, so it tells nothing of what is stored.
function outsideNamespaces(caller: Caller): RegistryError {
  const namespaces = caller.namespaces.join(', ') || 'none';
  return new RegistryError('forbidden', `That name is outside your namespaces (${namespaces})`);
}

export function requireOwner(caller: Caller, name: string): void {
  requireWriter(caller, 'publisher');
  if (!owns(caller, name)) throw outsideNamespaces(caller);
}

export function requireOverseer(caller: Caller, name: string): void {
  requireRole(caller, 'overseer');
  if (!oversees(caller, name)) throw outsideNamespaces(caller);
}
