// One call at the hosted gateway, as any MCP client would make it, under the same rules and in the same log.
import { HOME, type Session } from './session.js';

export interface ToolResult {
  content?: { type: string; text?: string }[];
  structuredContent?: unknown;
  isError?: boolean;
}

interface Answer {
  result?: ToolResult;
  /** An object in JSON-RPC, and a text where the request was refused before that. */
  error?: { message: string } | string;
}

/** The answer is the last event of a stream, where the server has sent others before it. */
async function answerIn(response: Response): Promise<Answer> {
  const type = response.headers.get('Content-Type') ?? '';
  if (type.includes('json')) return response.json();
  const last = (await response.text()).split('\n').findLast((line) => line.startsWith('data:'));
  return last && type.includes('event-stream') ? JSON.parse(last.slice('data:'.length)) : {};
}

export async function callTool(
  { identity, tokenAt }: Session,
  server: string,
  name: string,
  args: object,
): Promise<ToolResult> {
  if (identity?.publicUrl && new URL(identity.publicUrl).origin !== location.origin)
    throw new Error(`The gateway takes calls only from a page at ${identity.publicUrl}. Open the console there.`);
  const path = `gateway/servers/${server}/mcp`;
  const response = await fetch(HOME + path, {
    method: 'POST',
    // Under the console's own policy a browser would hide the origin, which the gateway checks.
    referrerPolicy: 'same-origin',
    headers: {
      Authorization: `Bearer ${await tokenAt(`/${path}`)}`,
      Accept: 'application/json, text/event-stream',
      'Content-Type': 'application/json',
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } }),
  }).catch(() => {
    throw new Error('The gateway cannot be reached.');
  });
  const { result, error = `The gateway gave no result (HTTP ${response.status}).` } = await answerIn(response);
  if (!result) throw new Error(typeof error === 'string' ? error : error.message);
  return result;
}
