// A desk is what one client can use: some servers, and perhaps the gateway's own tools. The stdio gateway and the
// hosted gateway each build their own.
import type { Fields, Result } from '../connector/messages.js';
import type { Offer } from '../offers/forms.js';
import type { Passing } from './call/relay.js';
import type { Tasks } from './call/steps/track-tasks.js';
import type { Mail } from './protocol/mailbox.js';
import type { Exchange } from './protocol/request.js';
import type { Link } from './upstream/upstream.js';

export interface OwnTool {
  definition: Offer;
  call(input: Fields, exchange: Exchange, desk: Desk): Promise<Result>;
}

/** What a request uses of a server, under the server's own name for it. It is set once the server is known to have it. */
export interface Use {
  name?: string;
}

export interface Desk {
  links: Link[];
  /** True for the endpoint of one server: its names get no prefix, and its errors reach the client. */
  isTransparent?: boolean;
  ownTools: OwnTool[];
  mail: Mail;
  tasks: Tasks;
  /** A tool of this server has given a result that is no error. */
  onServed(serverId: string): void;
  /** Checks the caller's rights again just before a request goes out, since reading a list can take long. */
  confirm?(link: Link, exchange: Exchange, passing: Passing): Promise<void>;
  /** Surrounds each request for a server. It may refuse it, and may record it. */
  guard(link: Link, exchange: Exchange, work: (use: Use) => Promise<Result>): Promise<Result>;
}
