// How a client reaches a server. Headers and variables are held by name alone, since their values may be secrets.
export type RemoteLaunch = { url: string; type: 'streamable-http' | 'sse'; headers: readonly string[] };
export type ProgramLaunch = { words: string[]; variables: string[]; hasUnreadVariables?: boolean };
export type Launch = RemoteLaunch | ProgramLaunch;
