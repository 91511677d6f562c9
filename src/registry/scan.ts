// Runs the built-in scan and, where there is one, the operator's scanner.
import { randomUUID } from 'node:crypto';
import type { Observation } from '../domain/catalogue/record.js';
import type { Submission } from '../domain/document/check.js';
import { messageOf } from '../domain/errors.js';
import type { PartialList } from '../domain/observation/observe.js';
import { type Finding, scanObservation, scanSubmission, scanText, textsOf } from '../domain/scan/scan.js';
import { askScanner } from '../outbound/scanner.js';
import type { Registry } from './registry.js';

/** Undefined if the operator's scanner did not answer. */
async function outsideFindings(
  { scanner, logger }: Registry,
  name: string,
  value: unknown,
): Promise<Finding[] | undefined> {
  if (!scanner) return [];
  return askScanner(scanner, name, textsOf(value)).catch((error) => {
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

export async function findingsInSubmission(registry: Registry, submission: Submission): Promise<Finding[]> {
  const outside = await outsideFindings(registry, submission.server.name, {
    ...submission.server,
    ...submission.declared,
  });
  return [...scanSubmission(submission), ...(outside ?? [unscanned()])];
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
  return { findings: [...scanObservation(observation), ...(outside ?? [])], complete: outside !== undefined };
}
