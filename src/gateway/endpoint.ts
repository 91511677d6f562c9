// What one client can use. The stdio gateway and the hosted gateway each provide it, and share all that is built on it.
import type { Schemas } from '../client/index.js';
import type { Fields } from '../connector/messages.js';
import type { Seen, SeenMark } from '../domain/rules/facts.js';
import type { CallPolicy, Stage } from '../domain/rules/rule.js';
import type { Offer } from '../offers/forms.js';
import type { Mailbox } from './protocol/mailbox.js';
import type { ClientRequest } from './protocol/request.js';
import type { Found } from './recent-goals.js';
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
  /** The ids of the rules on its call that warn of its result. */
  warners?: string[];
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
  /** Keeps the URI out of the log, for when a detector found something in it. */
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

/** How a server stands for a caller, as far as that is known without contacting it. */
export interface Prospect {
  state: 'usable' | 'needs_access' | 'not_allowed' | 'not_in_profile' | 'no_remote';
  /** Where a person asks for access. */
  requestAt?: string;
  lacksSignIn?: boolean;
  policy?: CallPolicy;
  /** Whether this endpoint has an approved tool of the server, at the source that it would use. */
  has?(tool: Offer): boolean | Promise<boolean>;
}

export interface Enabling {
  /** What goes unused for this long leaves the client's list. It can still be called, which brings it back. */
  unusedSeconds: number;
  /** Whether it holds for all of the caller's clients. */
  isShared: boolean;
  /** A server without its credential is enabled too, as a placeholder. Without `tools`, all of them are. */
  enable(serverId: string, tools?: string[]): Promise<{ server: Server; isForGood?: boolean }>;
  disable(serverId: string): Promise<boolean>;
}

/** What the gateway's own tools need. */
export interface Directory {
  /** Absent at a collection's endpoint. */
  readonly enabling?: Enabling;
  /** It gives more than `toolCount` tools where it can, since some may turn out to be out of reach. */
  search(
    request: Schemas['SearchRequest'],
    toolCount: number,
    signal: AbortSignal,
  ): Promise<{ servers: Schemas['SearchResult']; tools: Schemas['ToolSearchResult'] }>;
  /** Up to 50, the one of that name first. */
  toolsOf(serverId: string, name: string | undefined, signal: AbortSignal): Promise<Schemas['ToolSearchResult']>;
  describe(serverId: string, signal: AbortSignal): Promise<Schemas['Synopsis']>;
  prospectOf(serverId: string, signal: AbortSignal): Promise<Prospect>;
  /** The server with all that the caller may use of it, whatever is enabled. A refusal comes from its `approval`. */
  reach(serverId: string): Promise<Server>;
  onFound(found: Found): Promise<void>;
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
  readonly mailbox: Mailbox;
  readonly tasks: Tasks;
  readonly uris: UriStore;
  readonly limits?: CallLimits;
  readonly rules: RuleServices;
  /** Where the client can search. */
  directory(): Promise<Directory | undefined>;
  /** A tool has given a result that is no error. */
  onServed(serverId: string, tool: string): void;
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
