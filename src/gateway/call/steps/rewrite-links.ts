// A URI in a result must lead back to the server that gave it, also where another has the same.
import { type Fields, hasFields, type Result } from '../../../connector/messages.js';
import { showUris } from '../../uris.js';
import type { Step } from '../call.js';

const fieldsIn = (list: unknown): Fields[] => (Array.isArray(list) ? list : [list]).filter(hasFields);

/** The links and the resources in the result of a tool, a prompt or a read. */
function holdersOfUris({ content, contents, messages }: Result): Fields[] {
  const blocks = [...fieldsIn(content), ...fieldsIn(messages).flatMap((message) => fieldsIn(message.content))];
  return [
    ...blocks.flatMap((block) => (block.type === 'resource_link' ? [block] : fieldsIn(block.resource))),
    ...fieldsIn(contents),
  ].filter(({ uri }) => typeof uri === 'string');
}

export const rewriteLinks: Step = async (call, next) => {
  const { endpoint, server, subject } = call;
  const result = await next(call);
  const holders = endpoint.only ? [] : holdersOfUris(result);
  if (holders.length === 0) return result;
  // A client looks for the URI that it asked for.
  const asked = subject?.kind === 'resources' ? subject : undefined;
  const others = holders.map(({ uri }) => String(uri)).filter((uri) => uri !== asked?.uri);
  const show = await showUris(endpoint, server, others);
  for (const holder of holders)
    holder.uri = asked && holder.uri === asked.uri ? asked.shownUri : show(String(holder.uri));
  return result;
};
