import { MAX_ENTRY_BYTES, type Position } from '../json-text.js';

/** The bytes of one entry, or a fault in what surrounds the entries. */
export type Piece = Position & ({ bytes: Buffer; isPageEnd: boolean } | { fault: string });

interface Draft extends Position {
  text: string;
  /** Open braces and brackets. What is not an object stays at 0. */
  depth: number;
  isPageEnd: boolean;
  overflowed?: boolean;
  /** Where its `servers` have just opened. */
  listAt?: Position;
}

const PAGE_START = '{"servers":[';
const SERVERS_KEY = /"servers"\s*:\s*$/;
const BYTE_ORDER_MARK = '\xef\xbb\xbf';

/**
 * Cuts a stream into entries, and steps into arrays and into the `servers` of pages, so that it holds one entry at a
 * time. It only finds the boundaries, which unlike a streaming parser lets it carry on after a broken entry.
 * It works on bytes, held as Latin-1 text, so that bad UTF-8 also costs only its own entry.
 */
export class EntrySplitter {
  #pieces: Piece[] = [];
  #lists: (Position & { isPage: boolean })[] = [];
  #draft: Draft | undefined;
  #line = 1;
  #column = 0;
  #inString = false;
  #escaped = false;
  #previous = '';
  /** The last character outside strings that was not white space, and its line. */
  #token = '';
  #tokenLine = 1;
  #chunk = '';
  /** Where the part of the chunk starts that the draft does not hold yet. */
  #from = 0;

  write(bytes: Buffer): Piece[] {
    this.#chunk = bytes.toString('latin1');
    this.#from = 0;
    for (let index = 0; index < this.#chunk.length; index++) this.#step(this.#chunk.charAt(index), index);
    this.#extendDraft(this.#chunk.length);
    return this.#pieces.splice(0);
  }

  end(): Piece[] {
    const [outermost] = this.#lists;
    if (this.#draft?.depth && this.#lists.length <= 1) this.#lists = [];
    this.#finishDraft(this.#from);
    if (outermost && this.#lists.length > 0) {
      const { line, column } = outermost;
      this.#pieces.push({ line, column, fault: 'Not valid JSON: this list is never closed. Is the file cut short?' });
    }
    return this.#pieces.splice(0);
  }

  #step(character: string, index: number): void {
    const previous = this.#previous;
    this.#previous = character;
    if (character === '\n' || character === '\r') {
      if (this.#draft?.depth === 0) this.#finishDraft(index);
      if (character === '\r' || previous !== '\r') this.#line++;
      this.#column = 0;
      this.#inString = this.#escaped = false;
      return;
    }
    if (!this.#draft && BYTE_ORDER_MARK.includes(character)) return;
    const continuesCharacter = character >= '\x80' && character < '\xc0';
    if (!continuesCharacter) this.#column++;

    if (this.#inString) {
      this.#inString = this.#escaped || character !== '"';
      this.#escaped = !this.#escaped && character === '\\';
    } else if (character !== ' ' && character !== '\t') {
      if (this.#draft) this.#withinEntry(this.#draft, character, index);
      if (!this.#draft && this.#from <= index) this.#betweenEntries(character, index);
      this.#inString = character === '"';
      this.#token = character;
      this.#tokenLine = this.#line;
    }
  }

  #betweenEntries(character: string, index: number): void {
    const here = { line: this.#line, column: this.#column };
    if (character === ',') return;
    if (character === '[' && this.#lists.length < 64) this.#lists.push({ ...here, isPage: false });
    else if (character === ']' && this.#lists.length > 0) {
      if (!this.#lists.pop()?.isPage) return;
      // What follows the list is checked as the end of an empty page.
      this.#draft = { ...here, column: here.column - PAGE_START.length, text: PAGE_START, depth: 1, isPageEnd: true };
    } else this.#draft = { ...here, text: '', depth: character === '{' ? 1 : 0, isPageEnd: false };
    this.#from = index;
  }

  #withinEntry(draft: Draft, character: string, index: number): void {
    const { listAt } = draft;
    draft.listAt = undefined;
    // The `servers` of a call rule are texts, and those of a page are not.
    if (listAt && character !== '"' && character !== ']') {
      this.#lists.push({ ...listAt, isPage: true });
      this.#draft = undefined;
      this.#from = index;
    } else if (draft.depth === 0) {
      if (this.#lists.length > 0 && (character === ',' || character === ']')) this.#finishDraft(index);
    } else if (character === '{' && this.#column === 1 && this.#isCutShort(draft)) {
      this.#finishDraft(index);
      this.#lists = this.#lists.filter(({ line }) => line < draft.line);
    } else if (character === '[' && draft.depth === 1 && this.#followsServersKey(draft, index)) {
      draft.listAt = { line: this.#line, column: this.#column };
      draft.depth++;
    } else if (character === '{' || character === '[') draft.depth++;
    else if ((character === '}' || character === ']') && --draft.depth === 0) this.#finishDraft(index + 1);
  }

  /** An object at the margin starts a new entry after a line of JSON Lines, or where no value can come next. */
  #isCutShort(draft: Draft): boolean {
    return this.#tokenLine === draft.line || !'[,:'.includes(this.#token);
  }

  #followsServersKey(draft: Draft, index: number): boolean {
    this.#extendDraft(index);
    return SERVERS_KEY.test(draft.text.slice(-100));
  }

  #extendDraft(end: number): void {
    const draft = this.#draft;
    if (draft && draft.text.length > MAX_ENTRY_BYTES) draft.overflowed = true;
    else if (draft) draft.text += this.#chunk.slice(this.#from, end);
    this.#from = end;
  }

  #finishDraft(end: number): void {
    this.#extendDraft(end);
    if (!this.#draft) return;
    const { line, column, text, isPageEnd, overflowed } = this.#draft;
    if (overflowed) this.#pieces.push({ line, column, fault: 'The entry is over 16 MiB, or is never closed' });
    else this.#pieces.push({ line, column, isPageEnd, bytes: Buffer.from(text, 'latin1') });
    this.#draft = undefined;
  }
}
