import type { Db } from '../../db/database.js';
import type { Policy } from '../../domain/policy.js';
import { nothingAside, putAside, type SetAside } from '../../domain/set-aside.js';
import { Corpus, TERMS_ALWAYS_KEPT } from '../../search/corpus.js';
import type { LogHead } from '../log-head.js';
import { isBeingRead } from '../workload.js';
import { allDocuments, documentsChangedAfter } from './indexing.js';

/** A step's documents are put in all at once, and a reader must not wait for that. */
const EVENTS_A_STEP = { calm: 500, beingRead: 20 };
const WORTH_WAITING_FOR = 20;

/** This replica's corpus, kept in step with the event log. */
export class LiveCorpus {
  /** Undefined until the first load. */
  seq: number | undefined;
  aside: SetAside = nothingAside();
  /** By the digest of a document's passages, why the model refused one of them. */
  readonly refusedByModel = new Map<string, string>();
  private corpus = new Corpus();
  private stepping: Promise<void> | undefined;

  constructor(
    private readonly db: Db,
    private readonly policy: Policy,
    private readonly head: LogHead,
    private readonly stopping: AbortSignal,
  ) {}

  /** Waits for the first load, and for a few changes, but not for an import. */
  async current(): Promise<Corpus> {
    const behind = this.head.seq - (this.seq ?? this.head.seq);
    if (this.seq === undefined || (behind !== 0 && behind <= WORTH_WAITING_FOR)) await this.step();
    return this.corpus;
  }

  /** Waits for every change that this replica has heard of. */
  async exact(): Promise<Corpus> {
    const target = this.head.seq;
    while (this.seq === undefined || this.seq < Math.min(target, this.head.seq)) await this.step();
    return this.corpus;
  }

  /** How many documents wait for their vectors. */
  get unembedded(): number {
    return this.corpus.unembedded.size;
  }

  get asideFromRanking(): SetAside {
    const aside = nothingAside();
    const reason = `The catalogue has too many words, so only its first ${TERMS_ALWAYS_KEPT} are ranked`;
    for (const name of this.corpus.cutShort) putAside(aside, name, reason);
    return aside;
  }

  get asideFromEmbedding(): SetAside {
    const aside = nothingAside();
    if (this.refusedByModel.size === 0) return aside;
    for (const { name, passages } of this.corpus.members.values())
      if (this.refusedByModel.has(passages)) putAside(aside, name, this.refusedByModel.get(passages));
    return aside;
  }

  step(): Promise<void> {
    this.stepping ??= this.advance().finally(() => {
      this.stepping = undefined;
    });
    return this.stepping;
  }

  private async advance(): Promise<void> {
    const target = this.head.seq;
    if (this.seq === undefined || this.seq > target) {
      const [corpus, aside] = [new Corpus(), nothingAside()];
      for await (const documents of allDocuments(this.db, this.policy, aside, this.stopping))
        corpus.replace([], documents);
      [this.corpus, this.aside, this.seq] = [corpus, aside, target];
    } else if (this.seq < target) {
      const { names, documents, seq } = await documentsChangedAfter(
        this.db,
        this.policy,
        this.aside,
        this.seq,
        isBeingRead() ? EVENTS_A_STEP.beingRead : EVENTS_A_STEP.calm,
      );
      this.corpus.replace(names, documents);
      this.head.advance(seq);
      this.seq = seq;
    }
  }
}
