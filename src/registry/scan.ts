// Runs the built-in scan and, where there is one, the operator's scanner.
import { randomUUID } from 'node:crypto';
import { knownOutlines } from '../domain/catalogue/content.js';
import type { Observation } from '../domain/catalogue/record.js';
import { checkJsonSafety } from '../domain/contract.js';
import type { Submission } from '../domain/document/check.js';
import { messageOf } from '../domain/errors.js';
import type { Examination } from '../domain/examine.js';
import type { PartialList } from '../domain/observation/observe.js';
import { type Finding, scanText, textsOf } from '../domain/scan/scan.js';
import { askScanner } from '../outbound/scanner.js';
import type { Registry } from './registry.js';
import { compute, takeTurn } from './workload.js';

const LONGEST_REQUEST = 16_000_000;

/** Undefined if the operator's scanner did not answer. */
async function outsideFindings(
  { scanner, logger }: Registry,
  name: string,
  value: unknown,
): Promise<Finding[] | undefined> {
  if (!scanner) return [];
  const ask = async (): Promise<Finding[]> => {
    await takeTurn();
    const texts = textsOf(value);
    // Each text repeats its path, so a small document can make a very large request.
    if (texts.reduce((total, { path, text }) => total + path.length + text.length, 0) > LONGEST_REQUEST) {
      throw new Error(`The texts of ${name} and their paths are over ${LONGEST_REQUEST} characters`);
    }
    return askScanner(scanner, name, texts);
  };
  return ask().catch((error) => {
    logger.warn({ error: messageOf(error) }, 'The scanner did not answer');
    return undefined;
  });
}

/** Its id is new each time, so that no reviewer's acceptance covers the next outage. */
const unscanned = (): Finding => ({
  id: randomUUID(),
  rule: 'scanner-unavailable',
  certainty: 'doubtful',
  path: '',
  excerpt: '',
});

/** Checks, repairs if asked to, and scans with the built-in rules alone. */
export async function examine({ policy }: Registry, document: unknown, repair = false): Promise<Examination> {
  const unsafe = checkJsonSafety(document);
  if (unsafe.length > 0) return { issues: unsafe, repairs: [] };
  const examination = await compute('examineDocument', { document, categories: policy.categories, repair });
  if (examination.valid) knownOutlines.set(examination.valid.submission, examination.valid.outline);
  return examination;
}

/** `findings` are the built-in scan's, to which this adds the operator's scanner's. */
export async function findingsInSubmission(
  registry: Registry,
  { submission, findings }: { submission: Submission; findings: Finding[] },
): Promise<Finding[]> {
  const outside = await outsideFindings(registry, submission.server.name, {
    ...submission.server,
    ...submission.declared,
  });
  return [...findings, ...(outside ?? [unscanned()])];
}

export async function findingsInStatusMessage(
  registry: Registry,
  name: string,
  statusMessage: string,
): Promise<Finding[]> {
  const outside = await outsideFindings(registry, name, { statusMessage });
  return [...scanText(statusMessage, 'statusMessage'), ...(outside ?? [unscanned()])];
}

/** An outage is no finding here, because it must not change trust: `complete` is false instead. */
export async function findingsInObservation(
  registry: Registry,
  name: string,
  observation: Observation | Partial<PartialList>,
): Promise<{ findings: Finding[]; complete: boolean }> {
  const outside = await outsideFindings(registry, name, observation);
  return {
    findings: [...(await compute('scanObservation', observation)), ...(outside ?? [])],
    complete: outside !== undefined,
  };
}
