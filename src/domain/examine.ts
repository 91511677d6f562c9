// The costly work on a document or an observation. It takes and gives plain JSON, so that it can run in a thread.
import type { Schemas } from '../generated/api.js';
import { type Outline, outlineOf } from './catalogue/content.js';
import { checkDocument, type Submission } from './document/check.js';
import { repairDocument } from './document/repair.js';
import type { Issue } from './errors.js';
import { type Finding, scanObservation, scanSubmission } from './scan/scan.js';

export interface Examination {
  issues: Issue[];
  repairs: Schemas['Repair'][];
  /** Only where the document is valid. */
  valid?: { submission: Submission; outline: Outline; findings: Finding[] };
}

function examineDocument(request: {
  document: unknown;
  categories: Schemas['Category'][];
  repair: boolean;
}): Examination {
  const { document, repairs } = request.repair ? repairDocument(request.document) : { ...request, repairs: [] };
  const { issues, submission } = checkDocument(document, request.categories, { isCopy: request.repair });
  const valid = submission && { submission, outline: outlineOf(submission), findings: scanSubmission(submission) };
  return { issues, repairs, valid };
}

export const TASKS = { examineDocument, scanObservation };

/** As text, which crosses between threads several times as fast as a tree of objects. */
export default function runInThread({ task, json }: { task: keyof typeof TASKS; json: string }): string {
  return JSON.stringify(TASKS[task](JSON.parse(json)));
}
