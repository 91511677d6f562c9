// What only people's own accounts were shown may be about them. Reviewers read it, and a name's owner does not.
import type { PersonalForm, ServerRecord, SourceRecord } from '../catalogue/record.js';
import { seenWithoutAccount, withoutUserForms, withUserForms } from '../observation/user-forms.js';
import { type Caller, GATEWAY, hasRole } from './caller.js';

/** For showing only. It is the source itself where nothing is left out. */
export function sourceShownTo(viewer: Caller, source: SourceRecord): SourceRecord {
  const { observation, reported, userForms, personalForms, history } = source;
  const hidesReport = reported?.personal === true && reported.by.id !== viewer.id;
  const hasUsers = userForms.length + personalForms.length > 0 || history.some(({ by }) => by === GATEWAY.name);
  if (hasRole(viewer, 'reviewer') || !(hidesReport || hasUsers)) return source;
  const isShown = ({ shared, userId }: PersonalForm): boolean => shared === true || userId === viewer.id;
  const shownForms = userForms.filter(isShown);
  const hiddenFindings = new Set(userForms.flatMap((form) => (isShown(form) ? [] : form.findings.map(({ id }) => id))));
  const base = hidesReport ? seenWithoutAccount(source) : withoutUserForms(source);
  return {
    ...source,
    observation: observation && withUserForms(base, shownForms),
    userForms: shownForms,
    personalForms: personalForms.filter(isShown),
    findings: hidesReport ? [] : source.findings.filter(({ id }) => !hiddenFindings.has(id)),
    history: history.map((entry) => ({ ...entry, changes: [] })),
  };
}

export const recordShownTo = (viewer: Caller, record: ServerRecord): ServerRecord => ({
  ...record,
  sources: record.sources.map((source) => sourceShownTo(viewer, source)),
});
