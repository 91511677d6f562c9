// How much of a call's names the usage log keeps.
import { withoutCredentials } from './access/credentials.js';
import { cut, storable } from './text.js';

export const LONGEST_LOGGED_NAME = 200;
const LONGEST_URI = 1000;

/** With these, the tool's name is text that the caller made up, which could be anything. */
export const namesNothing = (reason = ''): boolean => ['no_such_offer', 'no_such_server', 'hidden'].includes(reason);

export const logged = (text: string | undefined, length = LONGEST_LOGGED_NAME): string | undefined =>
  text && storable(cut(text, length));

export const loggedUri = (uri: string | undefined): string | undefined =>
  logged(uri && withoutCredentials(cut(uri, 2 * LONGEST_URI)), LONGEST_URI);
