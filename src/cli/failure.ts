import { getSystemErrorMap } from 'node:util';
import { LookoutError, type Schemas } from '../client/index.js';
import { inertJson } from '../domain/text.js';
import { type Format, indent, issueLine, warn } from './output/text.js';

/** An expected failure of a command, told in one line and any issues behind it. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly issues: Schemas['Issue'][] = [],
    readonly details: string[] = [],
  ) {
    super(message);
  }
}

/** "no such file or directory", without the code and the system call that Node puts around it. */
export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? error.message;
}

function hintFor({ code }: LookoutError): string | undefined {
  const { LOOKOUT_URL, LOOKOUT_KEY } = process.env;
  if (code === 'unreachable' && !LOOKOUT_URL)
    return "Start it with `lookout serve`, or set LOOKOUT_URL. For your company's, run `lookout login URL`.";
  if (code === 'unauthenticated')
    return LOOKOUT_KEY ? 'Check LOOKOUT_KEY.' : 'Set LOOKOUT_KEY, or run `lookout login`.';
  return undefined;
}

function linesFor(error: unknown): string[] {
  if (error instanceof Failure) return [error.message, ...error.issues.map(issueLine), ...error.details];
  if (!(error instanceof LookoutError)) return (error instanceof Error ? error.message : String(error)).split('\n');
  if (error.code === 'invalid' && error.issues.length > 1) {
    return ['The registry refused the request', ...error.issues.map(issueLine)];
  }
  const hint = hintFor(error);
  return [hint ? `${error.message.replace(/\.$/, '')}. ${hint}` : error.message];
}

export function reportFailure(error: unknown, { json }: Format): void {
  const [message, ...details] = linesFor(error);
  if (json) {
    const { code = 'failed', status = undefined } = error instanceof LookoutError ? error : {};
    const issues = error instanceof LookoutError || error instanceof Failure ? error.issues : [];
    const told = error instanceof Failure && error.details.length > 0 ? error.details : undefined;
    process.stderr.write(`${inertJson({ error: { code, status, message, issues, details: told } })}\n`);
  } else warn([`lookout: ${message}`, ...indent(details)]);
}
