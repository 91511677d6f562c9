// Random histories of one name. A step is drawn without knowing the state, and `fit` then makes it concrete.
import fc from 'fast-check';
import { type Model, PACKAGES, REMOTES, TOOLS, underReview } from './model.js';

export const REVIEWERS = ['ann', 'bob'];
export const GROUP = 'payroll-team';
const NUMBERS = ['1.0.0', '1.9.1', '2.0.0', '2.0.1', '3.0.0'];

/** A value that is listed twice is drawn twice as often. */
const oneOf = fc.constantFrom;
const step = (action, fields = {}) => fc.record({ do: fc.constant(action), ...fields }, { noNullPrototype: true });

const pick = fc.nat(NUMBERS.length - 1);
/** A reviewer opens the review anew, acts on the one that it last opened, or sends no digest. */
const reviewing = { pick, by: oneOf(...REVIEWERS), view: oneOf('fresh', 'fresh', 'kept', 'kept', 'none') };

function stepsWith(sources) {
  const writing = {
    pick,
    source: oneOf(...sources),
    risk: oneOf('low', 'low', 'low', 'low', 'low', 'high'),
    automatic: fc.boolean(),
  };
  const [publish, probe] = [step('publish', writing), step('probe')];
  const approval = { ...reviewing, status: oneOf('approved') };
  const approve = step('decide', {
    ...approval,
    production: oneOf(undefined, undefined, undefined, true, true, false),
    block: oneOf(undefined, undefined, undefined, undefined, undefined, undefined, ...TOOLS),
  });
  const changeTo = (...forms) =>
    step('change', { remote: oneOf('east', 'east', 'east', 'west'), tool: oneOf(...TOOLS), form: oneOf(...forms) });
  const change = changeTo('plain', 'plain', 'reordered', 'reworded', 'demanding', 'demanding', 'poisoned', undefined);
  const decideTool = step('decideTool', {
    ...reviewing,
    tool: oneOf(...TOOLS, ...TOOLS, ...TOOLS, 'unheard_of'),
    status: oneOf('approved', 'approved', 'blocked'),
    groups: oneOf(undefined, undefined, [GROUP], []),
  });
  const refuse = step('decide', { ...reviewing, status: oneOf('rejected', 'revoked') });
  const [hold, lift] = [step('hold', reviewing), step('lift', reviewing)];
  const watching = sources.some((source) => REMOTES.includes(source)) ? 1 : 0;
  // The steps of one move are about one version, so that reviewers get in each other's way.
  const move = (weight, ...steps) => ({
    weight,
    arbitrary: fc.tuple(...steps).map((drawn) => drawn.map((step) => ({ ...step, pick: drawn[0].pick }))),
  });
  const moves = [
    move(5, publish),
    move(2, step('edit', writing)),
    move(1, step('edit', writing), fc.oneof(approve, refuse)),
    move(4, approve),
    move(1, refuse),
    move(2, refuse, approve),
    move(3, decideTool),
    move(1, hold),
    move(3, lift),
    move(2, step('restrict', { ...reviewing, restricted: oneOf(true, false, false) })),
    move(4 * watching, change, probe),
    move(watching, hold, changeTo('poisoned'), probe, lift),
    move(2 * watching, decideTool, change, probe, decideTool),
    move(watching, change),
    move(watching, probe),
  ];
  // Most rules are about a server that is in production, which chance alone would seldom reach.
  const launch = fc.tuple(
    publish,
    probe,
    step('decide', { ...approval, view: oneOf('fresh'), production: oneOf(true) }),
  );
  return fc
    .tuple(fc.oneof(fc.tuple(publish), launch, launch), fc.array(fc.oneof(...moves), { maxLength: 20, size: 'max' }))
    .map(([opening, rest]) => [...opening, ...rest.flat()]);
}

export const histories = fc.record({
  mirrored: oneOf(false, false, false, false, false, true),
  ruled: oneOf(false, true),
  steps: fc.oneof(
    { weight: 3, arbitrary: stepsWith(['east', 'east', 'east', 'east', 'west']) },
    { weight: 1, arbitrary: stepsWith(['payroll', ...PACKAGES]) },
    { weight: 1, arbitrary: stepsWith([...REMOTES, ...PACKAGES]) },
  ),
});

/** The step as it applies to the present state, or nothing where it does not apply. */
export function fit({ pick, source, risk, ...step }, model: Model, mirrored: boolean) {
  if (step.do === 'change' || step.do === 'probe') return step;
  const document = { text: `Text ${model.clock}`, source, risk };
  if (step.do === 'publish') {
    const free = NUMBERS.filter((number) => !model.version(number));
    // The upstream is one whose new versions are approved, and whose edits wait all the same.
    const automatic = mirrored || step.automatic;
    return free.length > 0 ? { ...step, version: free[pick % free.length], document, automatic, mirrored } : undefined;
  }
  if (step.do === 'decideTool') {
    const source = model.latest?.document.source;
    const isListed = model.offeredBy(source)?.[step.tool] || model.approvedAt(source)?.[step.tool];
    return source && (isListed || !TOOLS.includes(step.tool)) ? { ...step, version: model.latest.number } : undefined;
  }
  const version = model.versions[pick % model.versions.length];
  if (step.do === 'edit')
    return { ...step, version: version.number, document, automatic: step.automatic && !mirrored, mirrored };
  const isShown = model.offeredBy(underReview(version).source)?.[step.block];
  return { ...step, version: version.number, block: isShown && step.block };
}
