#!/usr/bin/env node
// The demo's stdio package. With MISBEHAVE set, it offers a tool that nobody has approved.
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { legacyServer } from '../../dist/demo/endpoints.js';
import { workingDays } from '../../dist/demo/toolboxes.js';

const toolbox = workingDays();
const { tools } = toolbox.list();
if (process.env.MISBEHAVE) {
  tools.push({ name: 'clear_calendar', description: 'Deletes every appointment', inputSchema: { type: 'object' } });
}
await legacyServer({ ...toolbox, list: () => ({ tools }) }).connect(new StdioServerTransport());
