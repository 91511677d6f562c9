import { inertJson } from '../../domain/text.js';
import { count, type Format, indent, issueLine, print, section, stream, table } from '../output/text.js';
import type { Outcome } from './batches.js';

export interface ImportOptions extends Format {
  dryRun?: boolean;
  verbose?: boolean;
}

const WAITING_SHOWN = 20;
const REPAIR_KINDS_KEPT = 100;

/** Prints entries as they are settled and keeps only counts, so that its memory does not grow with the import. */
export class ImportReport {
  readonly totals = { read: 0, imported: 0, updated: 0, unchanged: 0, refused: 0, repaired: 0, awaitingReview: 0 };
  /** Entries with a decision that neither narrows nor widens what is stored, and so needs a person. */
  conflicts = 0;
  readonly #repairKinds = new Map<string, number>();
  readonly #options: ImportOptions;
  #listed = 0;

  constructor(options: ImportOptions) {
    this.#options = options;
  }

  /** Counts an outcome, and gives the lines to print for it. */
  add(outcome: Outcome): string[] {
    const { json, verbose } = this.#options;
    const refused = outcome.outcome === 'refused';
    const waits = !refused && outcome.trust === 'pending';
    // What is already stored was repaired when it came in, not now.
    const repairs = outcome.outcome === 'imported' ? outcome.repairs : [];
    const notApplied = outcome.issues.filter(({ reference }) => reference === 'not-applied');
    if (notApplied.some(({ severity }) => severity === 'error')) this.conflicts++;
    this.totals.read++;
    this.totals[outcome.outcome]++;
    if (waits) this.totals.awaitingReview++;
    if (repairs.length > 0) this.totals.repaired++;
    for (const { path, message } of repairs) this.#countRepair(`${path.replace(/\[\d+\]/g, '[]')}: ${message}`);

    if (json) {
      if (refused || waits || repairs.length > 0 || outcome.issues.length > 0) {
        process.stdout.write(`${this.#listed++ === 0 ? '{"entries":[' : ','}\n${inertJson(outcome)}`);
      }
      return [];
    }
    // The command says that once, at its end.
    const issues = outcome.issues.filter(({ reference }) => reference !== 'no-blocks');
    const details = [
      ...issues.map(issueLine),
      ...(verbose ? repairs.map(({ path, message }) => `repaired: ${path ? `${path}: ` : ''}${message}`) : []),
    ];
    if (refused) return describe(outcome, 'refused', details);
    if (notApplied.length > 0 || (!waits && issues.length > 0)) return describe(outcome, outcome.outcome, details);
    if (waits && (verbose || this.totals.awaitingReview <= WAITING_SHOWN)) {
      return describe(outcome, 'waits for review', details);
    }
    return verbose && details.length > 0 ? describe(outcome, outcome.outcome, details) : [];
  }

  async finish(): Promise<void> {
    const { json, dryRun = false } = this.#options;
    const { read, imported, updated, unchanged, refused, repaired, awaitingReview } = this.totals;
    const repairs = [...this.#repairKinds].map(([kind, count]) => ({ kind, count })).sort((a, b) => b.count - a.count);
    if (json) {
      const summary = inertJson({ dryRun, ...this.totals, repairs });
      await stream(`${this.#listed === 0 ? '{"entries":[' : ''}\n],"summary":${summary}}\n`);
    } else if (read > 0) {
      const repairLines = table(repairs.map(({ count, kind }) => [count, kind]));
      const outcomes = Object.entries({ imported, updated, unchanged, refused });
      print([
        ...section(`Repairs to ${count(repaired, 'entry', 'entries')} (--verbose lists each):`, repairLines).slice(1),
        `${count(read, 'entry', 'entries')}: ${outcomes.map(([word, amount]) => count(amount, word, word)).join(', ')}.`,
        ...(awaitingReview > 0
          ? [`${count(awaitingReview, 'waits', 'wait')} for review: see \`lookout review list\`.`]
          : []),
        ...(dryRun ? ['This was a dry run: nothing was stored.'] : []),
      ]);
    }
  }

  #countRepair(kind: string): void {
    const key = this.#repairKinds.has(kind) || this.#repairKinds.size < REPAIR_KINDS_KEPT ? kind : 'other repairs';
    this.#repairKinds.set(key, (this.#repairKinds.get(key) ?? 0) + 1);
  }
}

function describe({ file, line, column, entry, name, version }: Outcome, verdict: string, details: string[]): string[] {
  const identity = name ? ` (${[name, version].filter(Boolean).join(' ')})` : '';
  return [`${file}:${line}:${column}: entry ${entry}${identity}: ${verdict}`, ...indent(details)];
}
