import { inspect } from 'node:util';
import { PGlite } from '@electric-sql/pglite';
import { WITH_SYNCS } from './pglite-syncs.js';

/** PGlite's status for a statement's ordinary error. */
const STATEMENT_FAILED = 100;

const isFatal = (error: unknown): boolean => {
  const { name, status } = Object(error);
  return name === 'RuntimeError' || (name === 'ExitStatus' && status !== STATEMENT_FAILED);
};

/** Emscripten throws plain objects too. */
const describe = (error: unknown): string => (error instanceof Error ? error.message : inspect(error));

export interface GuardedPGlite {
  client: PGlite;
  /** Aborts with the reason. From then on every statement fails, and `client` must not even be closed. */
  crashed: AbortSignal;
}

/**
 * PostgreSQL ends itself when it cannot write its log. PGlite swallows that, and calls the dead program again in a loop
 * that never yields. It has no hook for this, so the guard sits on the functions that the loop calls.
 */
export async function openGuarded(folder: string): Promise<GuardedPGlite> {
  let lastWords: string | undefined;
  const onStderr = (line: string): boolean => {
    lastWords = /\b(?:PANIC|FATAL): +(.+)/.exec(line)?.[1] ?? lastWords;
    return true;
  };
  const failure = (what: string, error: unknown): Error =>
    new Error(
      `The embedded database in ${folder} ${what}: ${lastWords ?? describe(error)}. ` +
        'If its disk is full, free some space and start again.',
    );
  const client = await PGlite.create(folder, { ...WITH_SYNCS, onStderr }).catch((error) => {
    throw failure('cannot start', error);
  });

  const crash = new AbortController();
  const program = client.Module;
  const [step, restoreStack] = [program._PostgresMainLoopOnce, program.stackRestore];
  const execute = client.execProtocolRawSync.bind(client);
  program._PostgresMainLoopOnce = () => {
    try {
      step();
    } catch (error) {
      if (isFatal(error)) crash.abort(failure('stopped', error));
      throw error;
    }
  };
  // The loop's `catch` calls this, which makes it the way out.
  program.stackRestore = (pointer) => {
    crash.signal.throwIfAborted();
    return restoreStack(pointer);
  };
  client.execProtocolRawSync = (message) => {
    crash.signal.throwIfAborted();
    return execute(message);
  };
  return { client, crashed: crash.signal };
}
