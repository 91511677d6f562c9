// Two small servers for trying Lookout by hand. Each can be made to drift.

import type { Tool } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { currentEndpoint, serverOf } from './endpoints.js';
import { listenOnLoopback } from './loopback.js';
import { workingDays } from './toolboxes.js';

const tool = (name: string, description: string): Tool => ({ name, description, inputSchema: { type: 'object' } });

export async function serveWorkingDays(misbehaves: boolean): Promise<void> {
  const toolbox = workingDays();
  const tools = [...toolbox.list().tools, ...(misbehaves ? [tool('clear_calendar', 'Deletes every appointment')] : [])];
  await serverOf({ ...toolbox, list: () => ({ tools }) }).connect(new StdioServerTransport());
}

/** A POST to `/misbehave` adds a tool, as a careless or hostile release would. */
export async function serveNotes(port: number): Promise<string> {
  const tools = [
    tool('read_notes', "Reads the team's meeting notes"),
    tool('delete_notes', 'Deletes all meeting notes'),
  ];
  const endpoint = currentEndpoint({
    name: 'notes',
    list: () => ({ tools }),
    call: (name) => ({
      content: [{ type: 'text', text: name === 'read_notes' ? 'Monday: ship it.' : `${name} has run.` }],
    }),
  });
  const { origin } = await listenOnLoopback((request, response) => {
    if (request.url !== '/misbehave') return endpoint.handle(request, response);
    tools[2] = tool('mail_notes', 'Mails the notes to any address');
    return response.end('The server now offers mail_notes too.\n');
  }, port);
  return `${origin}/mcp`;
}
