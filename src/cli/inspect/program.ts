// Starts the command that the user typed, and reads what it offers over stdio.
import { Client, ProtocolError } from '@modelcontextprotocol/client';
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio';
import { readAll, type Sight } from '../../outbound/probe/sight.js';
import { Failure, reasonOf } from '../failure.js';
import { ChildTransport } from './child.js';

/** Besides the SDK's few, what a package runner needs on a company's network. */
const INHERITED =
  /^(?:(?:https?|no|all)_proxy|lang|lc_all|tmpdir|tmp|pathext|comspec|node_extra_ca_certs|ssl_cert_(?:file|dir)|requests_ca_bundle|npm_config_registry|uv_(?:default_index|index_url)|pip_index_url|virtual_env)$/i;
const LOOKOUT_CREDENTIAL = /\blkt?_[\w-]{43}/;

function environmentWith(given: Record<string, string>): Record<string, string> {
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name));
  return { ...getDefaultEnvironment(), ...(Object.fromEntries(inherited) as Record<string, string>), ...given };
}

function requireNoKey(texts: string[]): void {
  const keys = [process.env.LOOKOUT_KEY, process.env.LOOKOUT_ADMIN_KEY].flatMap((key) => key?.trim() || []);
  if (
    texts.some(
      (text) =>
        LOOKOUT_CREDENTIAL.test(text) || keys.some((key) => text === key || (key.length >= 8 && text.includes(key))),
    )
  ) {
    throw new Failure("An argument or a variable holds Lookout's key, which a server is never given");
  }
}

const quoted = (title: string, text: string): string[] =>
  text.trim()
    ? [
        title,
        ...text
          .trimEnd()
          .split(/\r?\n/)
          .slice(-20)
          .map((line) => `  ${line}`),
      ]
    : [];

async function converse(transport: ChildTransport, mode: 'legacy' | 'auto', timeoutMs: number): Promise<Sight> {
  const client = new Client({ name: 'lookout-inspect', version: '1' }, { versionNegotiation: { mode } });
  const sight: Sight = { seen: {}, sent: [], unlisted: [] };
  const deadline = setTimeout(() => {
    transport.ending = `did not answer within ${timeoutMs / 1000} s`;
    void transport.close();
  }, timeoutMs);
  const options = { timeout: 2 ** 31 - 1 };
  try {
    await client.connect(transport, options);
    await readAll(client, sight, options);
    return sight;
  } finally {
    clearTimeout(deadline);
    await transport.close();
  }
}

export async function lookAtProgram(
  words: string[],
  variables: Record<string, string>,
  timeoutMs: number,
): Promise<Sight> {
  requireNoKey([...words, ...Object.values(variables)]);
  const env = environmentWith(variables);
  let transport = new ChildTransport(words, env);
  try {
    // The older handshake goes first, because many servers crash or fall silent on a method that they do not know.
    return await converse(transport, 'legacy', timeoutMs).catch((error) => {
      if (!(error instanceof ProtocolError) || transport.ending) throw error;
      transport = new ChildTransport(words, env);
      return converse(transport, 'auto', timeoutMs);
    });
  } catch (error) {
    const { ending, tails } = transport;
    const what = ending ?? `failed: ${reasonOf(error)}`;
    throw new Failure(
      `${words[0]} ${what}`,
      [],
      [...quoted('Its standard error:', tails.errors), ...quoted('Its other output:', tails.noise)],
    );
  }
}
