// Tells the model, within a result, what the rules have to say about it.
import { isObject, type JsonObject } from '../document/json.js';
import type { Verdict } from './judge.js';
import { type CallRule, wordsOf } from './rule.js';

const META_KEY = 'internal.lookout/rules';
const UNFIT = 'The call ran. After a rule had redacted its result, that no longer fitted the output schema.';

const asText = (text: string): JsonObject => ({ type: 'text', text });

/** In each place where a client may look, so that a server cannot lead the notes astray by adding a field. */
function withNotes(result: JsonObject, notes: string[]): JsonObject {
  const { content, structuredContent, messages, contents, error } = result;
  const text = notes.join(' ');
  const noted: JsonObject = {};
  if (isObject(error)) noted.error = { ...error, message: `${text} ${error.message}` };
  if (Array.isArray(messages)) noted.messages = [{ role: 'user', content: asText(text) }, ...messages];
  if (Array.isArray(contents)) {
    const uri = String(contents[0]?.uri ?? '');
    // Last, since many clients read only the first. An app must have just one, and no model reads it.
    noted.contents = uri.startsWith('ui://') ? contents : [...contents, { uri, mimeType: 'text/plain', text }];
  }
  if (content !== undefined || structuredContent !== undefined || Object.keys(noted).length === 0)
    noted.content = [asText(text), ...[content ?? []].flat()];
  return { ...result, ...noted };
}

export function marked({ value: result, uninspected, fitsSchema }: Verdict, warners: CallRule[]): JsonObject {
  const warnings = [...new Set(warners.map((rule) => wordsOf(rule, 'warns of this result')))];
  if (fitsSchema && warnings.length + uninspected.length === 0) return result;
  const _meta = { ...(isObject(result._meta) && result._meta), [META_KEY]: { warnings, uninspected } };
  if (fitsSchema) return { ...(warnings.length > 0 ? withNotes(result, warnings) : result), _meta };
  // A client holds every result but an error to the schema.
  const { structuredContent, ...rest } = result;
  const content =
    Array.isArray(rest.content) && rest.content.length > 0 ? rest.content : asText(JSON.stringify(structuredContent));
  return { ...withNotes({ ...rest, content }, [UNFIT, ...warnings]), isError: true, _meta };
}
