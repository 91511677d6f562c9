// The calls about keys and people.
import type { Schemas } from '../generated/api.js';
import { type Answer, type CallOptions, data, type Items, type Query, walk, X } from './calls.js';
import { Reader } from './reader.js';

export class Identities extends Reader {
  createKey(body: Schemas['KeyRequest'], call?: CallOptions): Answer<'NewKey'> {
    return data(this.write(call).POST(`${X}/keys`, { body }));
  }

  listKeys(call?: CallOptions): Answer<'KeyList'> {
    return data(this.read(call).GET(`${X}/keys`));
  }

  rotateKey(id: string, body: Schemas['KeyRotation'] = {}, call?: CallOptions): Answer<'NewKey'> {
    return data(this.write(call).POST(`${X}/keys/{id}/rotation`, { params: { path: { id } }, body }));
  }

  traceKey(id: string, call?: CallOptions): Answer<'KeyTrace'> {
    return data(this.read(call).GET(`${X}/keys/{id}/trace`, { params: { path: { id } } }));
  }

  deleteKey(id: string, call?: CallOptions): Answer<'Key'> {
    return data(this.write(call).DELETE(`${X}/keys/{id}`, { params: { path: { id } } }));
  }

  createPersonalKey(body: Schemas['PersonalKeyRequest'], call?: CallOptions): Answer<'NewKey'> {
    return data(this.write(call).POST(`${X}/personal-keys`, { body }));
  }

  deletePersonalKey(id: string, call?: CallOptions): Answer<'Key'> {
    return data(this.write(call).DELETE(`${X}/personal-keys/{id}`, { params: { path: { id } } }));
  }

  rotateSigningKey(body: Schemas['SigningKeyRotation'] = {}, call?: CallOptions): Answer<'SigningKey'> {
    return data(this.write(call).POST(`${X}/signing-keys`, { body }));
  }

  listPeople(query: Query<'listPeople'> = {}, call?: CallOptions): Answer<'PeoplePage'> {
    return data(this.read(call).GET(`${X}/people`, { params: { query } }));
  }

  iteratePeople(query: Query<'listPeople'> = {}, call?: CallOptions): Items<'Person'> {
    return walk('people', query, (page) => this.listPeople(page, call));
  }

  /** `id` may be `me`. */
  getPerson(id: string, call?: CallOptions): Answer<'PersonDetails'> {
    return data(this.read(call).GET(`${X}/people/{id}`, { params: { path: { id } } }));
  }

  blockPerson(id: string, body: Schemas['PersonBlockRequest'], call?: CallOptions): Answer<'BlockedPerson'> {
    return data(this.write(call).PUT(`${X}/people/{id}/block`, { params: { path: { id } }, body }));
  }

  unblockPerson(id: string, call?: CallOptions): Answer<'Person'> {
    return data(this.write(call).DELETE(`${X}/people/{id}/block`, { params: { path: { id } } }));
  }

  endClient(id: string, clientId: string, call?: CallOptions): Answer<'AllowedClient'> {
    return data(this.write(call).DELETE(`${X}/people/{id}/clients/{clientId}`, { params: { path: { id, clientId } } }));
  }
}
