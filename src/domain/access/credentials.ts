const KEY_OR_TOKEN = /lkt?_[\w-]{20,}|\beyJ[\w-]{10,}(?:\.[\w-]*){0,4}/g;

/** For logs: people paste a key or a token where a name or a goal belongs. */
export const withoutCredentials = (text: string): string => text.replace(KEY_OR_TOKEN, '…');
