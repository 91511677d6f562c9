// The Python server of the docs, with notes that are each caller's own.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import { PYTHON_SERVER } from '../gateway/tour.js';
import { freePort, until } from '../support/services.js';

export const linesInDocs = (language) =>
  new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 's').exec(readFileSync('docs/credentials.md', 'utf8'))[1];

const TOOLS = `
notes = {}

@server.tool(description="Adds a note, and gives all of yours")
def note(text: str) -> str:
    notes.setdefault(caller(), []).append(text)
    return ", ".join(notes[caller()])
`;

export async function pythonNotes({ issuer, keys, audience }) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}/mcp`;
  const program = linesInDocs('python')
    .replace('https://registry.corp.example/.well-known/jwks.json', keys)
    .replace('https://registry.corp.example', issuer)
    .replace('https://mcp.corp.example/hr/mcp', audience ?? url);
  const child = spawn(
    PYTHON_SERVER[0],
    ['-c', `${program}${TOOLS}\nserver.run("streamable-http", host="127.0.0.1", port=${port})`],
    { stdio: 'ignore' },
  );
  onTestFinished(() => void child.kill('SIGKILL'));
  await until(() => fetch(url).catch(() => false), 60_000);
  return url;
}
