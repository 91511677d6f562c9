// The library's storage, in the database, so that any replica serves any step.
import Provider, { type Adapter, type AdapterPayload, errors } from 'oidc-provider';
import { consumeRecord, deleteRecord, findRecord, saveRecord } from '../db/oauth-records.js';
import { subjectOf } from '../db/sealed-rows.js';
import { sha256 } from '../domain/digest.js';
import { gatewayOf } from '../registry/gateway/parts.js';
import { endSource } from '../registry/identity/access-tokens.js';
import type { Registry } from '../registry/registry.js';
import { knownEditor } from './clients.js';

/** Until somebody allows it. */
const NEW_CLIENT_SECONDS = 7 * 86_400;

export const recordIdOf = (kind: string, id: string): string => sha256(`${kind} ${id}`);

export class Records implements Adapter {
  constructor(
    private readonly registry: Registry,
    private readonly kind: string,
  ) {}

  async upsert(ownId: string, given: AdapterPayload, seconds = NEW_CLIENT_SECONDS): Promise<void> {
    const { registry, kind } = this;
    // The library's session only carries the device form's CSRF token. It changes its id at each sign-in, which would
    // break those in other tabs, so who is signed in is kept in browser.ts.
    if (kind === 'Session' && !given.state) return;
    const payload = kind === 'Session' ? { ...given, accountId: undefined, authorizations: undefined } : given;
    const id = recordIdOf(kind, ownId);
    const { accountId: personId, clientId, grantId, userCode } = payload;
    const record = {
      id,
      kind,
      sealed: gatewayOf(registry).sealer.seal(subjectOf('oauthRecords', id), payload),
      personId,
      clientId,
      grantId: grantId && recordIdOf('Grant', grantId),
      userCode: userCode && sha256(userCode),
      anonymous: personId === undefined,
    };
    await saveRecord(registry.database.db, record, seconds * 1000);
  }

  async find(id: string): Promise<AdapterPayload | undefined> {
    const editor = this.kind === 'Client' && knownEditor(id, Provider.ctx?.query.redirect_uri);
    return editor || this.#find('id', recordIdOf(this.kind, id));
  }

  findByUserCode(userCode: string): Promise<AdapterPayload | undefined> {
    return this.#find('userCode', sha256(userCode));
  }

  async findByUid(): Promise<undefined> {}

  /** The library reads and then consumes, and two replicas may both have read. */
  async consume(id: string): Promise<void> {
    if (!(await consumeRecord(this.registry.database.db, recordIdOf(this.kind, id))))
      throw new errors.InvalidGrant('it has been used');
  }

  async destroy(ownId: string): Promise<void> {
    const id = recordIdOf(this.kind, ownId);
    if (this.kind === 'Grant') await endSource(this.registry, id, 'A token was revoked, or a spent one was sent again');
    else await deleteRecord(this.registry.database.db, id);
  }

  /** `destroy` of the grant follows, and ends all that came from it in one transaction. */
  async revokeByGrantId(): Promise<void> {}

  async #find(by: 'id' | 'userCode', value: string): Promise<AdapterPayload | undefined> {
    const row = await findRecord(this.registry.database.db, by, value);
    if (!row) return undefined;
    const payload = gatewayOf(this.registry).sealer.open<AdapterPayload>(subjectOf('oauthRecords', row.id), row.sealed);
    return payload && row.consumedAt ? { ...payload, consumed: Math.floor(row.consumedAt / 1000) } : payload;
  }
}
