import type { Schemas } from '../../generated/api.js';

export type Check = Schemas['Check'];
export type Fault = Omit<Check, 'subject'> | false | undefined | '';

export const failure = (finding: string, remedy: string): Fault => ({ result: 'failure', finding, remedy });
export const warning = (finding: string, remedy: string): Fault => ({ result: 'warning', finding, remedy });

/** The faults that there are, or else what is well. */
export function judge(subject: string, well: string, ...faults: Fault[]): Check[] {
  const found = faults.flatMap((fault) => (fault ? { subject, ...fault } : []));
  return found.length > 0 ? found : [{ subject, result: 'ok', finding: well }];
}
