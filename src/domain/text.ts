/** At most `length` UTF-16 units, and never half of a surrogate pair. */
export const cut = (text: string, length: number): string =>
  text.slice(0, (text.codePointAt(length - 1) ?? 0) > 0xffff ? length - 1 : length);

/** For text that no check has seen: PostgreSQL takes neither NUL nor a lone surrogate. */
export const storable = (text: string): string => text.toWellFormed().replaceAll('\0', '\ufffd');
