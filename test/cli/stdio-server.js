// A stdio server by hand, so that it can misbehave. MODE says how, and TOOLS what it offers.
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const { MODE = '', TOOLS = '[{"name":"read_rota","description":"Reads the rota"}]', TRACE } = process.env;
const helper = spawn(process.execPath, ['-e', 'process.on("SIGTERM", () => {}); setTimeout(() => {}, 60000)'], {
  stdio: 'inherit',
});
const trace = { pids: [process.pid, helper.pid], env: process.env, methods: [] };
const save = () => TRACE && writeFileSync(TRACE, JSON.stringify(trace));
save();
console.error('rota: \u001b[31mno database at the usual place');
if (MODE === 'dies') process.exit(3);
if (MODE === 'hangs') process.on('SIGTERM', () => {});
if (MODE === 'chatters') console.log('Starting…\n{"level":"info"}\n[1,2]\n');

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  trace.methods.push(method);
  save();
  if (id === undefined || MODE === 'hangs') continue;
  const result = {
    initialize: {
      protocolVersion: '2025-06-18',
      capabilities: { tools: {} },
      serverInfo: { name: 'rota', version: '2.0.0' },
    },
    'tools/list': { tools: JSON.parse(TOOLS).map((tool) => ({ inputSchema: { type: 'object' }, ...tool })) },
  }[method];
  console.log(`${MODE === 'chatters' ? 'Working... ' : ''}${JSON.stringify({ jsonrpc: '2.0', id, result })}\r`);
}
