// Finds the items whose names hold a text. The names are joined in blocks, which the engine searches as single strings.
const BLOCK_ITEMS = 512;

interface Block<Item> {
  items: Item[];
  text?: string;
}

export class NameIndex<Item> {
  readonly #blocks = new Set<Block<Item>>();
  readonly #blockOf = new Map<Item, Block<Item>>();
  #open: Block<Item> = { items: [] };

  /** `textOf` must give no line break. */
  constructor(private readonly textOf: (item: Item) => string) {}

  add(item: Item): void {
    if (this.#open.items.length >= BLOCK_ITEMS) this.#open = { items: [] };
    this.#open.items.push(item);
    this.#open.text = undefined;
    this.#blocks.add(this.#open);
    this.#blockOf.set(item, this.#open);
  }

  delete(item: Item): void {
    const block = this.#blockOf.get(item);
    if (!block) return;
    this.#blockOf.delete(item);
    Object.assign(block, { items: block.items.filter((other) => other !== item), text: undefined });
    if (block.items.length === 0) this.#blocks.delete(block);
  }

  *holding(part: string): Generator<Item> {
    for (const block of this.#blocks) {
      block.text ??= block.items.map(this.textOf).join('\n');
      if (!block.text.includes(part)) continue;
      for (const [index, text] of block.text.split('\n').entries())
        if (text.includes(part)) yield block.items[index] as Item;
    }
  }
}
