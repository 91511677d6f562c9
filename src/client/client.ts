import type { Schemas } from '../generated/api.js';
import { type Answer, type CallOptions, data, type Items, type Query, walk, X } from './calls.js';
import { Rules } from './rules.js';
import type { ClientOptions } from './transport.js';

export const createClient = (options: ClientOptions): LookoutClient => new LookoutClient(options);

/** A method is named as its operation in the API document. Those named `iterate…` go through all pages. */
export class LookoutClient extends Rules {
  /** Checks a server.json without storing it. */
  validateDocument(body: Schemas['ServerJson'], call?: CallOptions): Answer<'Validation'> {
    return data(this.read(call).POST('/v0.1/validate', { body }));
  }

  publish(body: Schemas['ServerJson'], call?: CallOptions): Answer<'Entry'> {
    return data(this.write(call).POST('/v0.1/publish', { body }));
  }

  editVersion(serverName: string, version: string, body: Schemas['ServerJson'], call?: CallOptions): Answer<'Entry'> {
    const path = { serverName, version };
    return data(this.write(call).PUT('/v0.1/servers/{serverName}/versions/{version}', { params: { path }, body }));
  }

  deleteVersion(serverName: string, version: string, call?: CallOptions): Answer<'Entry'> {
    const path = { serverName, version };
    return data(this.write(call).DELETE('/v0.1/servers/{serverName}/versions/{version}', { params: { path } }));
  }

  setVersionStatus(
    serverName: string,
    version: string,
    body: Schemas['StatusChange'],
    call?: CallOptions,
  ): Answer<'Entry'> {
    const path = { serverName, version };
    return data(
      this.write(call).PATCH('/v0.1/servers/{serverName}/versions/{version}/status', { params: { path }, body }),
    );
  }

  setServerStatus(serverName: string, body: Schemas['StatusChange'], call?: CallOptions): Answer<'StatusChangeResult'> {
    return data(
      this.write(call).PATCH('/v0.1/servers/{serverName}/status', { params: { path: { serverName } }, body }),
    );
  }

  listReviews(query: Query<'listReviews'> = {}, call?: CallOptions): Answer<'ReviewPage'> {
    return data(this.read(call).GET(`${X}/reviews`, { params: { query } }));
  }

  iterateReviews(query: Query<'listReviews'> = {}, call?: CallOptions): Items<'Review'> {
    return walk('reviews', query, (page) => this.listReviews(page, call));
  }

  getReview(serverName: string, version: string, call?: CallOptions): Answer<'Review'> {
    const path = { serverName, version };
    return data(this.read(call).GET(`${X}/servers/{serverName}/versions/{version}/review`, { params: { path } }));
  }

  /** With the review's `digest`, this fails with `conflict` if what was reviewed has moved. */
  setTrust(serverName: string, version: string, body: Schemas['TrustDecision'], call?: CallOptions): Answer<'Entry'> {
    const path = { serverName, version };
    return data(this.write(call).PUT(`${X}/servers/{serverName}/versions/{version}/trust`, { params: { path }, body }));
  }

  setToolTrust(
    serverName: string,
    tool: string,
    body: Schemas['OfferDecision'],
    call?: CallOptions,
  ): Answer<'OfferReview'> {
    const path = { serverName, tool };
    return data(this.write(call).PUT(`${X}/servers/{serverName}/tools/{tool}/trust`, { params: { path }, body }));
  }

  setPromptTrust(
    serverName: string,
    prompt: string,
    body: Schemas['OfferDecision'],
    call?: CallOptions,
  ): Answer<'OfferReview'> {
    const path = { serverName, prompt };
    return data(this.write(call).PUT(`${X}/servers/{serverName}/prompts/{prompt}/trust`, { params: { path }, body }));
  }

  setResourceTemplateTrust(
    serverName: string,
    template: string,
    body: Schemas['OfferDecision'],
    call?: CallOptions,
  ): Answer<'OfferReview'> {
    const path = { serverName, template };
    return data(
      this.write(call).PUT(`${X}/servers/{serverName}/resource-templates/{template}/trust`, { params: { path }, body }),
    );
  }

  setHold(serverName: string, body: Schemas['HoldRequest'], call?: CallOptions): Answer<'HoldResult'> {
    return data(this.write(call).PUT(`${X}/servers/{serverName}/hold`, { params: { path: { serverName } }, body }));
  }

  setAccess(serverName: string, body: Schemas['AccessRequest'], call?: CallOptions): Answer<'Access'> {
    return data(this.write(call).PUT(`${X}/servers/{serverName}/access`, { params: { path: { serverName } }, body }));
  }

  /** The names that the caller looks after, served or not. */
  listNames(query: Query<'listNames'> = {}, call?: CallOptions): Answer<'NamePage'> {
    return data(this.read(call).GET(`${X}/servers`, { params: { query } }));
  }

  iterateNames(query: Query<'listNames'> = {}, call?: CallOptions): Items<'NameState'> {
    return walk('names', query, (page) => this.listNames(page, call));
  }

  /** With `after`, it waits up to 25 seconds for a change. */
  getActivity(query: Query<'getActivity'> = {}, call?: CallOptions): Answer<'Activity'> {
    return data(this.read(call, 25_000).GET(`${X}/activity`, { params: { query } }));
  }

  listWithheld(query: Query<'listWithheld'> = {}, call?: CallOptions): Answer<'EntryPage'> {
    return data(this.read(call).GET(`${X}/withheld`, { params: { query } }));
  }

  iterateWithheld(query: Query<'listWithheld'> = {}, call?: CallOptions): Items<'Entry'> {
    return walk('servers', query, (page) => this.listWithheld(page, call));
  }

  /** Why a server is missing from lists, or from this search. */
  explain(serverName: string, body: Schemas['SearchRequest'], call?: CallOptions): Answer<'Explanation'> {
    return data(this.read(call).POST(`${X}/servers/{serverName}/explain`, { params: { path: { serverName } }, body }));
  }

  probeServer(serverName: string, call?: CallOptions): Answer<'ProbeReport'> {
    return data(this.write(call).POST(`${X}/servers/{serverName}/validate`, { params: { path: { serverName } } }));
  }

  reportObservation(
    serverName: string,
    body: Schemas['ObservationReport'],
    call?: CallOptions,
  ): Answer<'ReportResult'> {
    return data(
      this.write(call).POST(`${X}/servers/{serverName}/observations`, { params: { path: { serverName } }, body }),
    );
  }

  setContact(serverName: string, body: Schemas['Contact'], call?: CallOptions): Answer<'Contact'> {
    return data(this.write(call).PUT(`${X}/servers/{serverName}/contact`, { params: { path: { serverName } }, body }));
  }

  deprecate(serverName: string, body: Schemas['Deprecation'], call?: CallOptions): Answer<'Succession'> {
    return data(
      this.write(call).PUT(`${X}/servers/{serverName}/deprecation`, { params: { path: { serverName } }, body }),
    );
  }

  moveServer(serverName: string, body: Schemas['Move'], call?: CallOptions): Answer<'Succession'> {
    return data(this.write(call).POST(`${X}/servers/{serverName}/move`, { params: { path: { serverName } }, body }));
  }

  applyEntries(body: Schemas['ApplyRequest'], call?: CallOptions): Answer<'ApplyReport'> {
    return data(this.write(call).POST(`${X}/apply`, { body }));
  }

  getPackageBlock(id: string, call?: CallOptions): Answer<'PackageBlockResult'> {
    return data(this.read(call).GET(`${X}/package-blocks/{id}`, { params: { path: { id } } }));
  }

  listPackageBlocks(call?: CallOptions): Answer<'PackageBlockList'> {
    return data(this.read(call).GET(`${X}/package-blocks`));
  }

  blockPackage(body: Schemas['PackageBlockRequest'], call?: CallOptions): Answer<'PackageBlockResult'> {
    return data(this.write(call).POST(`${X}/package-blocks`, { body }));
  }

  liftPackageBlock(id: string, call?: CallOptions): Answer<'PackageBlockResult'> {
    return data(this.write(call).DELETE(`${X}/package-blocks/{id}`, { params: { path: { id } } }));
  }

  listCollections(call?: CallOptions): Answer<'CollectionList'> {
    return data(this.read(call).GET(`${X}/collections`));
  }

  getCollection(collectionId: string, call?: CallOptions): Answer<'Collection'> {
    return data(this.read(call).GET(`${X}/collections/{collectionId}`, { params: { path: { collectionId } } }));
  }

  putCollection(collectionId: string, body: Schemas['CollectionRequest'], call?: CallOptions): Answer<'Collection'> {
    return data(this.write(call).PUT(`${X}/collections/{collectionId}`, { params: { path: { collectionId } }, body }));
  }

  deleteCollection(collectionId: string, call?: CallOptions): Answer<'Collection'> {
    return data(this.write(call).DELETE(`${X}/collections/{collectionId}`, { params: { path: { collectionId } } }));
  }

  getAllowListReport(
    product: Schemas['AllowListProduct'],
    query: Query<'getAllowListReport'> = {},
    call?: CallOptions,
  ): Answer<'AllowListReport'> {
    return data(this.read(call).GET(`${X}/allowlists/{product}/report`, { params: { path: { product }, query } }));
  }

  getWaysIn(serverName: string, query: Query<'getWaysIn'> = {}, call?: CallOptions): Answer<'WaysIn'> {
    return data(this.read(call).GET(`${X}/servers/{serverName}/ways-in`, { params: { path: { serverName }, query } }));
  }

  getGatewayWayIn(query: Query<'getGatewayWayIn'> = {}, call?: CallOptions): Answer<'WaysIn'> {
    return data(this.read(call).GET(`${X}/ways-in`, { params: { query } }));
  }

  listConnections(query: Query<'listConnections'> = {}, call?: CallOptions): Answer<'ConnectionList'> {
    return data(this.read(call).GET(`${X}/connections`, { params: { query } }));
  }

  deleteConnections(query: Query<'deleteConnections'> = {}, call?: CallOptions): Answer<'ConnectionList'> {
    return data(this.write(call).DELETE(`${X}/connections`, { params: { query } }));
  }

  getConnection(
    serverName: string,
    { ticket, ...call }: CallOptions & Query<'getConnection'> = {},
  ): Answer<'GatewayAccess'> {
    return data(
      this.read(call).GET(`${X}/connections/{serverName}`, { params: { path: { serverName }, query: { ticket } } }),
    );
  }

  putApiKey(serverName: string, body: Schemas['ApiKeyRequest'], call?: CallOptions): Answer<'Connection'> {
    return data(this.write(call).PUT(`${X}/connections/{serverName}`, { params: { path: { serverName } }, body }));
  }

  deleteConnection(
    serverName: string,
    query: Query<'deleteConnection'> = {},
    call?: CallOptions,
  ): Answer<'ConnectionList'> {
    return data(this.write(call).DELETE(`${X}/connections/{serverName}`, { params: { path: { serverName }, query } }));
  }

  beginSignIn(serverName: string, body: Schemas['SignInRequest'] = {}, call?: CallOptions): Answer<'SignInPage'> {
    return data(
      this.write(call).POST(`${X}/connections/{serverName}/sign-in`, { params: { path: { serverName } }, body }),
    );
  }

  finishSignIn(body: Schemas['SignInAnswer'], call?: CallOptions): Answer<'Connection'> {
    return data(this.write(call).POST(`${X}/sign-ins`, { body }));
  }

  getUsage(query: Query<'getUsage'> = {}, call?: CallOptions): Answer<'Usage'> {
    return data(this.read(call).GET(`${X}/usage`, { params: { query } }));
  }

  listCalls(query: Query<'listCalls'> = {}, call?: CallOptions): Answer<'CallPage'> {
    return data(this.read(call).GET(`${X}/usage/calls`, { params: { query } }));
  }

  iterateCalls(query: Query<'listCalls'> = {}, call?: CallOptions): Items<'Call'> {
    return walk('calls', query, (page) => this.listCalls(page, call));
  }

  listAudit(query: Query<'listAudit'> = {}, call?: CallOptions): Answer<'AuditPage'> {
    return data(this.read(call).GET(`${X}/audit`, { params: { query } }));
  }

  iterateAudit(query: Query<'listAudit'> = {}, call?: CallOptions): Items<'AuditEvent'> {
    return walk('events', query, (page) => this.listAudit(page, call));
  }

  listReads(query: Query<'listReads'> = {}, call?: CallOptions): Answer<'ReadPage'> {
    return data(this.read(call).GET(`${X}/audit/reads`, { params: { query } }));
  }

  iterateReads(query: Query<'listReads'> = {}, call?: CallOptions): Items<'Read'> {
    return walk('reads', query, (page) => this.listReads(page, call));
  }

  /** Exchanges a key for a short-lived token. */
  exchangeKey(body: Schemas['KeyExchange'], call?: CallOptions): Answer<'RegistryToken'> {
    return data(this.write(call).POST('/v0.1/auth/github-at', { body }));
  }

  /** Exchanges a token of a configured issuer likewise. */
  exchangeOidcToken(body: Schemas['TokenExchange'], call?: CallOptions): Answer<'RegistryToken'> {
    return data(this.write(call).POST('/v0.1/auth/oidc', { body }));
  }

  /** Exchanges a GitHub Actions token likewise. */
  exchangeGitHubToken(body: Schemas['TokenExchange'], call?: CallOptions): Answer<'RegistryToken'> {
    return data(this.write(call).POST('/v0.1/auth/github-oidc', { body }));
  }

  /** Where to get a token (RFC 9728). */
  getResourceMetadata(call?: CallOptions): Answer<'ResourceMetadata'> {
    return data(this.read(call).GET('/.well-known/oauth-protected-resource'));
  }

  importEntries(body: Schemas['ImportRequest'], call?: CallOptions): Answer<'ImportReport'> {
    return data(this.write(call).POST(`${X}/import`, { body }));
  }

  exportEntries(query: Query<'exportEntries'> = {}, call?: CallOptions): Answer<'ExportPage'> {
    return data(this.read(call).GET(`${X}/export`, { params: { query } }));
  }

  iterateExport(query: Query<'exportEntries'> = {}, call?: CallOptions): Items<'ExportedEntry'> {
    return walk('servers', query, (page) => this.exportEntries(page, call));
  }

  listUnmetGoals(query: Query<'listUnmetGoals'> = {}, call?: CallOptions): Answer<'UnmetGoals'> {
    return data(this.read(call).GET(`${X}/search/unmet`, { params: { query } }));
  }

  getLearned(query: Query<'getLearned'> = {}, call?: CallOptions): Answer<'Learned'> {
    return data(this.read(call).GET(`${X}/search/learned`, { params: { query } }));
  }

  forgetLearned(query: Query<'forgetLearned'>, call?: CallOptions): Answer<'Forgotten'> {
    return data(this.write(call).DELETE(`${X}/search/learned`, { params: { query } }));
  }

  getStatus(call?: CallOptions): Answer<'RegistryStatus'> {
    return data(this.read(call).GET(`${X}/status`));
  }

  diagnose(call?: CallOptions): Answer<'Diagnosis'> {
    return data(this.read(call).GET(`${X}/diagnosis`));
  }

  /** The timeout and the signal cover the wait for the first byte. After that, cancel the stream. */
  async getBackup(call?: CallOptions): Promise<ReadableStream<Uint8Array>> {
    return (await data(this.read(call).GET(`${X}/backup`, { parseAs: 'stream' }))) as ReadableStream<Uint8Array>;
  }

  reindex(call?: CallOptions): Answer<'RegistryStatus'> {
    return data(this.write(call).POST(`${X}/reindex`));
  }

  sync(query: Query<'sync'> = {}, call?: CallOptions): Answer<'RegistryStatus'> {
    return data(this.write(call).POST(`${X}/sync`, { params: { query } }));
  }

  attachSynopsis(
    serverName: string,
    body: Schemas['DeclaredSynopsis'],
    call?: CallOptions,
  ): Answer<'DeclaredSynopsis'> {
    return data(this.write(call).PUT(`${X}/servers/{serverName}/synopsis`, { params: { path: { serverName } }, body }));
  }

  getConsoleSettings(call?: CallOptions): Answer<'ConsoleSettings'> {
    return data(this.read(call).GET(`${X}/console`));
  }

  getHealth(call?: CallOptions): Answer<'Liveness'> {
    return data(this.read(call).GET('/v0.1/health'));
  }

  getReadiness(call?: CallOptions): Answer<'Readiness'> {
    return data(this.read(call).GET('/ready'));
  }

  ping(call?: CallOptions): Answer<'Pong'> {
    return data(this.read(call).GET('/v0.1/ping'));
  }

  getBuild(call?: CallOptions): Answer<'Build'> {
    return data(this.read(call).GET('/v0.1/version'));
  }
}
