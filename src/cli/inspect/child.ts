// A server's process, as a transport. The SDK's own ends only the process that it started, and not npx's children.
import { type ChildProcess, execFile } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import {
  deserializeMessage,
  type JSONRPCMessage,
  serializeMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import spawn from 'cross-spawn';
import { reasonOf } from '../failure.js';

const MOST_OUTPUT_BYTES = 64 * 2 ** 20;
const KEPT_CHARACTERS = 4000;
const GOODBYE_MS = 1000;
const INTERRUPTS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const HAS_GROUPS = process.platform !== 'win32';

export class ChildTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  /** The end of its standard error, and of what it printed that was no message. */
  readonly tails = { errors: '', noise: '' };
  /** Why it ended, if it did so before it was told to. */
  ending: string | undefined;
  private child: ChildProcess | undefined;
  private closing: Promise<void> | undefined;

  constructor(
    private readonly words: string[],
    private readonly env: Record<string, string>,
  ) {}

  async start(): Promise<void> {
    const [command = '', ...args] = this.words;
    const child = spawn(command, args, { env: this.env, detached: HAS_GROUPS, windowsHide: true });
    this.child = child;
    for (const signal of INTERRUPTS) process.on(signal, this.interrupt);
    process.on('exit', this.kill);
    child.on('error', (error) => this.end(`could not be started: ${reasonOf(error)}`));
    child.on('exit', (code, signal) => this.end(signal ? `was ended by ${signal}` : `exited with code ${code}`));
    child.stdin?.on('error', () => {});
    child.stderr?.setEncoding('utf8').on('data', (text: string) => this.keep('errors', text));
    let bytes = 0;
    child.stdout?.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= MOST_OUTPUT_BYTES) return;
      child.stdout?.destroy();
      this.end('printed more than 64 MiB');
    });
    if (child.stdout) createInterface({ input: child.stdout }).on('line', (line) => this.read(line));
    await once(child, 'spawn');
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin?.write(serializeMessage(message));
  }

  close(): Promise<void> {
    this.closing ??= this.stop();
    return this.closing;
  }

  private keep(tail: keyof ChildTransport['tails'], text: string): void {
    this.tails[tail] = (this.tails[tail] + text).slice(-KEPT_CHARACTERS);
  }

  private read(line: string): void {
    let message: JSONRPCMessage;
    try {
      // A banner or a progress note may lack its line break.
      message = deserializeMessage(line.slice(Math.max(0, line.search(/\{\s*"(?:jsonrpc|id|result|method|error)"/))));
    } catch {
      this.keep('noise', `${line}\n`);
      return;
    }
    this.onmessage?.(message);
  }

  private end(how: string): void {
    if (!this.closing) this.ending = how;
    void this.close();
  }

  private async stop(): Promise<void> {
    const { child } = this;
    if (child?.pid) {
      const closed = once(child, 'close').catch(() => {});
      const patience = (): Promise<unknown> => Promise.race([closed, sleep(GOODBYE_MS, undefined, { ref: false })]);
      if (HAS_GROUPS) this.signal('SIGTERM');
      else await promisify(execFile)('taskkill', ['/pid', String(child.pid), '/t', '/f']).catch(() => {});
      child.stdin?.end();
      await patience();
      this.kill();
      await patience();
      for (const stream of child.stdio) stream?.destroy();
    }
    for (const signal of INTERRUPTS) process.off(signal, this.interrupt);
    process.off('exit', this.kill);
    this.onclose?.();
  }

  private signal(signal: NodeJS.Signals): void {
    try {
      if (HAS_GROUPS && this.child?.pid) process.kill(-this.child.pid, signal);
    } catch {
      // The group has gone already.
    }
  }

  private readonly kill = (): void => this.signal('SIGKILL');

  /** Its group is its own, so a Ctrl-C does not reach it. */
  private readonly interrupt = (signal: NodeJS.Signals): void => {
    void this.close().then(() => process.kill(process.pid, signal));
  };
}
