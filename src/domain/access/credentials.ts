const CREDENTIALS = [
  // A key or the start of one, where a word begins. In a URL that may be after an escape such as %20.
  /(?<=^|[^A-Za-z0-9]|%[0-9A-Fa-f]{2})lkt?_[\w-]{20,}/,
  // A whole key, even if it is glued to a word. Its length and capitals tell it from the rest of `bulk_create_…`.
  /lkt?_(?=[\w-]{0,42}[A-Z])[\w-]{43,}/,
  /(?<=^|\W|%[0-9A-Fa-f]{2})eyJ[\w-]{10,}(?:\.[\w-]*){0,4}/,
];
const KEY_OR_TOKEN = new RegExp(CREDENTIALS.map(({ source }) => source).join('|'), 'g');

/** For logs: people paste a key or a token where a name or a goal belongs. */
export const withoutCredentials = (text: string): string =>
  // Most texts have neither beginning, and looking for those is far quicker.
  text.includes('lk') || text.includes('eyJ') ? text.replace(KEY_OR_TOKEN, '…') : text;
