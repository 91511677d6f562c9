import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where the command keeps what is one person's, between runs. */
export const stateFolderOf = (environment: NodeJS.ProcessEnv): string =>
  join(environment.XDG_STATE_HOME || environment.LOCALAPPDATA || join(homedir(), '.local', 'state'), 'lookout');
