// What one client can use. The stdio gateway and the hosted gateway each provide it, and share all that is built on it.
import type { Schemas } from '../client/index.js';
import type { Fields } from '../connector/messages.js';
import type { Seen, SeenMark } from '../domain/rules/facts.js';
import type { Stage } from '../domain/rules/rule.js';
import type { Mailbox } from './protocol/mailbox.js';
import type { ClientRequest } from './protocol/request.js';
import type { Approval } from './upstream/approved-list.js';
import type { Upstream } from './upstream/upstream.js';

/** One server as one caller has it. */
export interface Server {
  readonly id: string;
  /** Absent at the endpoint of one server, whose names and URIs stay as they are. */
  readonly prefix?: string;
  /** What the caller may use of it now. Throws Withdrawn if that is nothing. */
  approval(): Promise<Approval>;
  /** Refuses a call if the approval is too old to rely on. */
  confirmApproval?(): Promise<void>;
  /** Ask for `approval` first. For lists it may be one that callers share. */
  upstream(use: 'list' | 'call'): Upstream;
  /** Turns a server's refusal of the credential into what the caller can do about it. Other errors stay as they are. */
  explain(error: unknown): unknown;
  /** Begins a sign-in, where a person can make one here. It returns what to tell them. */
  signIn?(): Promise<Error | undefined>;
  /** A call has ended. Settles once what it showed of the caller's account is stored. */
  noteOutcome?(wasServed: boolean): Promise<void> | undefined;
}

/** A call that returned a handle, which the client then asks about. */
export interface Task {
  /** As the client knows it. */
  id: string;
  /** As the server knows it. */
  taskId: string;
  server: Server;
  tool: string;
  /** Where a rule on its result reads them. */
  args?: Fields;
}

/** A server that is given one credential for many callers cannot tell whose task is whose, so the gateway names them. */
export interface Tasks {
  /** Never fails, since the task is running by then. Only the legacy protocol lists tasks. */
  add(task: Omit<Task, 'id'>, how: { isListed: boolean }): Promise<string>;
  find(id: string): Task | undefined;
  recent(): Promise<Task[]>;
}

/** Each start of a URI, such as `file:///hr/`, with the server that it leads to. An entry never changes. */
export type UriOwners = readonly (readonly [start: string, serverId: string])[];

export interface UriStore {
  /** With `isFresh` it includes what another replica has just added. */
  read(isFresh?: boolean): Promise<UriOwners>;
  /** `add` returns the entries to add to those that it is given. */
  extend(add: (owners: UriOwners) => UriOwners): Promise<UriOwners>;
}

/** A call's row in the log. */
export interface CallRecord {
  /** Read when the call ends. */
  judgement?: Schemas['Judgement'];
  /** The server's own name for the tool or prompt, once that is certain. */
  setTool(name: string): void;
  /** Something was found in it. */
  dropUri(): void;
  /** Resolves once the row would outlast a crash. */
  commit?(): Promise<void>;
  end(outcome: Schemas['CallOutcome'], reason?: string): void;
}

export interface Place {
  release(): void;
  /** Takes it again, even past the limit. */
  retake(): void;
}

export interface CallLimits {
  /** These two throw where there is no room. */
  takeCallerPlace(): Promise<Place>;
  takeServerPlace(serverId: string): Promise<Place>;
  /** For a call that waits for its client, and meanwhile holds neither place. */
  takeQuestionPlace(request: ClientRequest): () => void;
}

/** A call that has been let through, and must be stopped if that changes. */
export interface RunningCall {
  serverId: string;
  /** Fails only if the approval cannot be read. */
  recheck(): Promise<void>;
  abort(reason: Error): void;
}

/** What the gateway's own tools need. */
export interface Directory {
  search(request: Schemas['SearchRequest'], signal: AbortSignal): Promise<Schemas['SearchResult']>;
  describe(serverId: string, signal: AbortSignal): Promise<Schemas['Synopsis']>;
  /** Gives, for a server that is not enabled, `can_be_enabled` or a word for why not. */
  readStates(): Promise<(serverId: string) => string>;
  /** A server without its credential is enabled too, as a placeholder. */
  enable(serverId: string): Promise<Server>;
  disable(serverId: string): Promise<boolean>;
  /** A tool of this server has given a result that is no error. */
  onServed(serverId: string): void;
}

export interface HookDecision {
  allow: boolean;
  message?: string;
  /** These two replace what the hook was shown. */
  args?: Fields;
  result?: Fields;
}

export type Hook = (input: Fields, signal: AbortSignal) => Promise<HookDecision>;

/** What rules need beyond one call. It is the same for all of a caller's clients. */
export interface RuleServices {
  readSeen(): Promise<Seen>;
  /** Resolves once every replica would read it. */
  noteSeen(mark: SeenMark): Promise<void>;
  claimConfirmation(claim: Schemas['ConfirmationClaim']): Promise<Schemas['ConfirmationStanding']>;
  hooksFor(serverId: string, on: Stage): Hook[];
}

export interface Endpoint {
  /** Set for the endpoint of one server. */
  readonly only?: Server;
  /** Set where the client can find and enable servers. */
  readonly directory?: Directory;
  readonly mailbox: Mailbox;
  readonly tasks: Tasks;
  readonly uris: UriStore;
  readonly limits?: CallLimits;
  readonly rules: RuleServices;
  /** Those that the client has now, or those of them that are `among` the given ones. */
  servers(among?: ReadonlySet<string>): Promise<Server[]>;
  /** Whether or not the client has it: its `approval` tells. */
  server(serverId: string): Promise<Server>;
  /** The servers that were ever given a prefix that fits, whether or not the client still has them. */
  serversWithPrefix(fits: (prefix: string) => boolean): Promise<Server[]>;
  setLogLevel(level: string): Promise<void>;
  beginRecord(request: ClientRequest, subject: { serverId: string; tool?: string; uri?: string }): CallRecord;
  /** Until the returned function is called, the call is checked again whenever its server's approval moves. */
  track(call: RunningCall): () => void;
}
