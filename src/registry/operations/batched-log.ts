import { inHalves, nothingAside, putAside, type SetAside } from '../../domain/set-aside.js';

/** Collects rows, and writes them in batches so that no answer waits for its own log line. */
export class BatchedLog<Row> {
  readonly aside: SetAside = nothingAside();
  private buffer: Row[] = [];
  private writing: Promise<void> = Promise.resolve();

  /** `describe` names a row that is lost, given its number among those. */
  constructor(
    private readonly insert: (rows: Row[]) => Promise<void>,
    private readonly describe: (row: Row, number: number) => string,
    private readonly mostBuffered: number,
  ) {}

  push(row: Row): void {
    if (this.buffer.length < this.mostBuffered) this.buffer.push(row);
    else this.lose(row, 'Too many were waiting to be stored');
  }

  protected lose(row: Row, cause: unknown): void {
    putAside(this.aside, this.describe(row, this.aside.count + 1), cause);
  }

  /** Resolves once all that was added before the call is stored. */
  flush(): Promise<void> {
    // Each part leaves the buffer as it is settled, so that an outage halfway neither loses nor repeats a row.
    const write = (): Promise<void> =>
      inHalves(
        this.buffer.slice(),
        (rows) => this.insert(rows).then(() => this.buffer.splice(0, rows.length)),
        (row, error) => {
          this.buffer.shift();
          this.lose(row, error);
        },
      );
    this.writing = this.writing.then(write, write);
    return this.writing;
  }
}
