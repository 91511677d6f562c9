// A URI in a result must lead back to the server that gave it, also where another has the same.

import { type Fields, hasFields, type Result } from '../../../connector/messages.js';
import { appUriPlaces } from '../../../offers/extensions.js';
import { showUris } from '../../uris.js';
import type { Step } from '../call.js';

const fieldsIn = (list: unknown): Fields[] => (Array.isArray(list) ? list : [list]).filter(hasFields);

/** The links, the resources and the app in the result of a tool, a prompt or a read. */
function placesOfUris(result: Result): [holder: Fields, key: string][] {
  const { content, contents, messages } = result;
  const blocks = [...fieldsIn(content), ...fieldsIn(messages).flatMap((message) => fieldsIn(message.content))];
  const holders = [
    ...blocks.flatMap((block) => (block.type === 'resource_link' ? [block] : fieldsIn(block.resource))),
    ...fieldsIn(contents),
  ].filter(({ uri }) => typeof uri === 'string');
  return [...holders.map((holder): [Fields, string] => [holder, 'uri']), ...appUriPlaces(result)];
}

export const rewriteLinks: Step = async (call, next) => {
  const { endpoint, server, subject } = call;
  const result = await next(call);
  // A modern task holds its tool's result.
  const places = endpoint.only ? [] : [result, ...fieldsIn(result.result)].flatMap(placesOfUris);
  if (places.length === 0) return result;
  // A client looks for the URI that it asked for.
  const asked = subject?.kind === 'resources' ? subject : undefined;
  const others = places.map(([holder, key]) => String(holder[key])).filter((uri) => uri !== asked?.uri);
  const show = await showUris(endpoint, server, others);
  for (const [holder, key] of places)
    holder[key] = asked && holder[key] === asked.uri ? asked.shownUri : show(String(holder[key]));
  return result;
};
