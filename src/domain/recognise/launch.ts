// How a client reaches a server. Headers and variables are held by name alone, since their values may be secrets.
export type RemoteLaunch = { url: string; type: 'streamable-http' | 'sse'; headers: readonly string[] };
export type ProgramLaunch = {
  words: string[];
  variables: string[];
  hasUnreadVariables?: boolean;
  /** A variable whose value makes the program load other code. */
  alteredBy?: string;
};
export type Launch = RemoteLaunch | ProgramLaunch;
