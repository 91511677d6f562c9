import { RegistryError } from '../domain/errors.js';

/** SQLSTATEs that blame the server's state and not the statement: connections, resources, shutdowns, a standby. */
export const OUTAGE_STATES = /^(08|25006|25P03|28|3D|40|53|55P03|57|58)/;

export const outageFrom = (cause: unknown): RegistryError =>
  Object.assign(new RegistryError('unavailable', 'The database is unavailable', { retryAfterSeconds: 2 }), { cause });
