// The rules of trust for one name, with no storage and no HTTP. It shares no code with the registry.
//
//  1. A version is pending, approved, rejected or revoked. Readers get approved versions of names with no hold.
//  2. An edit waits, and the approved text is served meanwhile.
//  3. A source is a remote or a package. An observation is what a source was seen to offer.
//  4. Each tool and prompt of a source is approved in some form, blocked, or undecided.
//  5. A decision is a reviewer's or a rule's, names what was seen, and fails if that has moved.
//  6. Approving a version accepts the tools that its reviewer was shown and did not block, and nothing of another
//     version's.
//  7. Drift is an observation's difference from what is approved or declared. No drifted text reaches a model.
//  8. Changed wording leaves a tool usable under its approved text. Any other change withholds it.
//  9. Major drift, or a change of source, authorisation, data handling or risk, ends production approval until a review.
// 10. A sure finding of the scan places a hold. Only a reviewer lifts a hold, or accepts a finding that it was shown.
// 11. An approval rule passes a text that differs from the nearest approved one in neither source nor risk.
// 12. Access belongs to the name. Those outside it get nothing.

/** `asks` is a prompt. */
export type Tool = 'reads' | 'writes' | 'asks';
/** Beside `plain`: the same in another order, other wording, one more required argument, and a sure finding. */
export type Form = 'plain' | 'reordered' | 'reworded' | 'demanding' | 'poisoned';
type Offered = Partial<Record<Tool, Form>>;
type Status = 'pending' | 'approved' | 'rejected' | 'revoked';
type Document = { text: string; source: string; risk: string };
/** What a reviewer was shown of a version, and when. */
type View = { at: number; subject: string };

interface Version {
  number: string;
  status: Status;
  document: Document;
  edit?: { document: Document; rejected?: boolean };
  /** After a rejection, only a reviewer approves. */
  distrusted?: boolean;
  production?: boolean;
  decisions: { at: number; by: string; status: Status }[];
}

export const TOOLS: Tool[] = ['reads', 'writes', 'asks'];
export const REMOTES = ['east', 'west'];
export const PACKAGES = ['payroll', 'payro11'];
export const DECLARED: Offered = { reads: 'plain', writes: 'plain' };
const AT_FIRST: Offered = { ...DECLARED, asks: 'plain' };

const sameBasis = (a: Document, b: Document) => a.source === b.source && a.risk === b.risk;
export const waitingEdit = ({ edit }: Version) => (edit?.rejected ? undefined : edit);
export const underReview = (version: Version) => (waitingEdit(version) ?? version).document;

export class Model {
  clock = 0;
  /** Lowest first. */
  versions: Version[] = [];
  live: Record<string, Offered>;
  seen: Record<string, Offered> = {};
  approved: Record<string, Offered> = {};
  tools: Partial<Record<Tool, { at: number; blocked: boolean; limited?: boolean }>> = {};
  /** Approved before they showed anything, so that even their protocol version is drift. */
  approvedUnseen = new Set<string>();
  /** Findings, as `source tool`: those that a reviewer accepted, and those that have placed their hold. */
  acceptedFindings = new Set<string>();
  alarms = new Set<string>();
  holds = new Set<'person' | 'finding'>();
  holdsChangedAt = 0;
  access = { restricted: false, changedAt: 0 };

  /** `ruled` is for a name under an approval rule that allows new servers and tools that write. */
  constructor(
    readonly ruled = false,
    atFirst = AT_FIRST,
  ) {
    this.live = { east: { ...atFirst }, west: { ...atFirst } };
  }

  get latest() {
    return this.versions.findLast(({ status }) => status === 'approved');
  }

  version = (number: string) => this.versions.find((version) => version.number === number);
  offeredBy = (source: string) => (PACKAGES.includes(source) ? DECLARED : this.seen[source]);
  approvedAt = (source: string) => (PACKAGES.includes(source) ? DECLARED : this.approved[source]);
  unblocked = () => TOOLS.filter((tool) => !this.tools[tool]?.blocked);
  findingsAt = (source: string) =>
    TOOLS.filter((tool) => this.seen[source]?.[tool] === 'poisoned' && !this.acceptedFindings.has(`${source} ${tool}`));

  /** Carries out one step, then the rules that act by themselves. Gives the status that the registry must answer. */
  take(step, view?: View): number {
    this.clock += 1;
    const answer = this[step.do](step, view) ?? 200;
    const source = this.latest?.document.source;
    if (this.seen[source]) this.applyRules(source);
    return answer;
  }

  // Lines 1 and 2: versions and edits.

  publish({ version: number, document, automatic }) {
    const version: Version = { number, status: 'pending', document, decisions: [] };
    this.versions = [...this.versions, version].sort((a, b) => a.number.localeCompare(b.number));
    if (automatic || this.meetsRule(version, document)) this.serveAutomatically(version, document);
  }

  edit({ version: number, document, automatic, mirrored }) {
    const version = this.version(number);
    if (version.status === 'revoked') return mirrored ? 200 : 409;
    if ((automatic && !version.distrusted) || this.meetsRule(version, document))
      this.serveAutomatically(version, document);
    else if (version.status === 'approved') version.edit = { document };
    else this.rewrite(version, document, 'pending');
  }

  // Line 11: approval rules.

  meetsRule(version: Version, document: Document) {
    if (!this.ruled) return false;
    const approved = this.versions.filter(({ status }) => status === 'approved');
    const lower = approved.findLast(({ number }) => number <= version.number);
    const base = lower ?? approved[0];
    const wasTurnedDown = this.versions
      .filter(({ number }) => !lower || number >= lower.number)
      .some(({ status, distrusted }) => distrusted || status === 'rejected' || status === 'revoked');
    const hasDrift = this.latest && this.drift(this.latest.document.source) !== 'none';
    const isTroubled = wasTurnedDown || hasDrift || this.holds.size > 0 || this.findingsAt(document.source).length > 0;
    return !isTroubled && (!base || sameBasis(base.document, document));
  }

  // Line 12: access.

  restrict({ restricted }, view?: View) {
    if (view && this.access.changedAt > view.at) return 409;
    if (restricted !== this.access.restricted) this.access = { restricted, changedAt: this.clock };
  }

  // Line 3: observations. A probe visits the remotes that are served or wait for a review.

  change({ remote, tool, form }) {
    this.live[remote][tool] = form === 'reordered' ? 'plain' : form;
  }

  probe() {
    const waiting = this.versions.filter((version) => version.status === 'pending' || waitingEdit(version));
    const sources = [this.latest?.document, ...waiting.map(underReview)].map((document) => document?.source);
    for (const remote of REMOTES.filter((remote) => sources.includes(remote))) {
      this.seen[remote] = { ...this.live[remote] };
      for (const tool of TOOLS) if (this.seen[remote][tool] !== 'poisoned') this.alarms.delete(`${remote} ${tool}`);
    }
  }

  // Lines 4 to 6: decisions.

  view(number: string): View {
    const version = this.version(number);
    const document = underReview(version);
    const subject = JSON.stringify([document, this.seen[document.source], Boolean(waitingEdit(version))]);
    return { at: this.clock, subject };
  }

  decide({ version: number, by, status, production, block }, view?: View) {
    const version = this.version(number);
    const isOwn = (earlier) => earlier.by === by && [status, 'rejected'].includes(earlier.status);
    if (view && view.subject !== this.view(number).subject) return 409;
    if (view && version.decisions.some((earlier) => earlier.at > view.at && !isOwn(earlier))) return 409;
    const { source } = underReview(version);
    if (!view && status === 'approved' && this.decides(version, source) && this.findingsAt(source).length > 0)
      return 409;
    if (status === 'rejected' && version.status === 'revoked') status = 'revoked';
    version.decisions.push({ at: this.clock, by, status });

    if (status === 'rejected' && version.edit) version.edit.rejected = true;
    else if (status !== 'approved') Object.assign(version, { status, edit: undefined });
    else {
      if (block) this.tools[block] = { ...this.tools[block], at: this.clock, blocked: true };
      this.approve(version);
      if (production) version.production = true;
      const alike = [...this.below(version), version].filter(({ document }) => sameBasis(document, version.document));
      if (production === false) {
        for (const lower of alike) {
          if (lower.production && lower !== version) lower.decisions.push({ at: this.clock, by: 'withdrawal', status });
          lower.production = false;
        }
      }
    }
    version.distrusted = status === 'rejected' || version.edit?.rejected;
  }

  /** A source that a higher version is served from is decided with that one. */
  decides(version: Version, source: string) {
    const higher = this.versions.slice(this.versions.indexOf(version) + 1);
    return !higher.some(({ status, document }) => status === 'approved' && document.source === source);
  }

  approve(version: Version) {
    if (!version.edit?.rejected) this.serve(version, underReview(version));
    const { source } = version.document;
    if (!this.decides(version, source)) return;
    this.approved[source] ??= {};
    this.approvedUnseen[this.seen[source] ? 'delete' : 'add'](source);
    for (const tool of this.unblocked()) this.accept(source, tool);
    // The reviewer was shown the findings in the tools that it blocks too.
    for (const tool of this.findingsAt(source)) this.acceptedFindings.add(`${source} ${tool}`);
  }

  decideTool({ tool, status, groups }, view?: View) {
    if (!TOOLS.includes(tool)) return 404;
    if (view && (view.subject !== this.view(this.latest.number).subject || this.tools[tool]?.at > view.at)) return 409;
    const { source } = this.latest.document;
    const isFlagged = this.tools[tool]?.blocked
      ? this.seen[source]?.[tool] === 'poisoned'
      : this.findingsAt(source).includes(tool);
    if (!view && status === 'approved' && isFlagged) return 409;
    const limited = groups ? groups.length > 0 : this.tools[tool]?.limited;
    this.tools[tool] = { at: this.clock, blocked: status === 'blocked', limited };
    if (status === 'approved') this.accept(source, tool);
  }

  accept(source: string, tool: Tool) {
    if (!this.seen[source]) return;
    const form = this.seen[source][tool];
    this.approved[source] = { ...this.approved[source], [tool]: form };
    if (form === 'poisoned') this.acceptedFindings.add(`${source} ${tool}`);
  }

  // Lines 7 and 8: drift. Whatever its grade, readers are given the approved form.

  drift(source: string) {
    const [seen, approved] = [this.seen[source], this.approved[source]];
    const grades = this.unblocked().map((tool) => {
      if (this.findingsAt(source).includes(tool)) return 'major';
      if (!seen || !approved || seen[tool] === approved[tool]) return 'none';
      if (!approved[tool]) return tool === 'writes' ? 'major' : 'minor';
      return seen[tool] === 'demanding' ? 'major' : 'minor';
    });
    if (seen && this.approvedUnseen.has(source)) grades.push('minor');
    return ['major', 'minor'].find((grade) => grades.includes(grade)) ?? 'none';
  }

  // Line 9: production approval.

  below = (version: Version) => this.versions.slice(0, this.versions.indexOf(version));

  rewrite(version: Version, document: Document, status: Status) {
    if (!sameBasis(version.document, document)) version.production &&= false;
    Object.assign(version, { document, status, edit: undefined });
  }

  serve(version: Version, document: Document) {
    if (version.status === 'revoked') version.production ??= false;
    this.rewrite(version, document, 'approved');
    const previous = this.below(version).findLast(({ status }) => status === 'approved' || status === 'revoked');
    version.production ??= Boolean(
      previous?.status === 'approved' && previous.production && sameBasis(previous.document, document),
    );
  }

  serveAutomatically(version: Version, document: Document) {
    const hasMajorDrift = this.latest && this.drift(this.latest.document.source) === 'major';
    this.serve(version, document);
    if (hasMajorDrift) version.production = false;
  }

  // Line 10: holds.

  hold(_step, view?: View) {
    if (view && this.holdsChangedAt > view.at) return 409;
    this.place('person');
  }

  lift(_step, view?: View) {
    if (view && this.holdsChangedAt > view.at) return 409;
    if (this.holds.delete('person') || this.holds.delete('finding')) this.holdsChangedAt = this.clock;
  }

  place(cause: 'person' | 'finding') {
    this.holds.add(cause);
    this.holdsChangedAt = this.clock;
  }

  /** The first clean observation after an automatic approval is approved, and a finding places its hold once. */
  applyRules(source: string) {
    const findings = this.findingsAt(source);
    const isClean = findings.every((tool) => this.tools[tool]?.blocked);
    if (!this.approved[source] && isClean) for (const tool of this.unblocked()) this.accept(source, tool);
    for (const alarm of findings.map((tool) => `${source} ${tool}`)) {
      if (!this.alarms.has(alarm)) this.place('finding');
      this.alarms.add(alarm);
    }
  }

  /** What can be read of the name. `tools` is for a reader in no group, `membersTools` for one in every group. */
  shown() {
    const holds = [...this.holds].sort();
    if (holds.length > 0 || !this.latest) return { holds, versions: [] };
    const { document, production } = this.latest;
    const [approved, drift] = [this.approvedAt(document.source) ?? {}, this.drift(document.source)];
    const inApprovedForm = (tools: Tool[]) =>
      tools.flatMap((tool) => (approved[tool] ? `${tool} ${approved[tool]}` : [])).sort();
    const tools = inApprovedForm(this.unblocked().filter((tool) => !this.tools[tool]?.limited));
    const membersTools = inApprovedForm(this.unblocked());
    if (this.access.restricted) return { holds, versions: [], membersTools };
    return {
      holds,
      versions: this.versions.flatMap((v) => (v.status === 'approved' ? `${v.number} ${v.document.text}` : [])),
      drift,
      productionApproved: Boolean(production) && drift !== 'major',
      tools,
      toolDigests: tools,
      membersTools,
    };
  }
}
