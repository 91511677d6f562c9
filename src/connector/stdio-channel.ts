// A server's process, as a channel.
import { getSystemErrorMap } from 'node:util';
import { ServerFailure } from './failure.js';
import { type Channel, type Inbox, type Message, messagesIn } from './messages.js';
import { type Program, type Started, startProcess } from './process.js';
import { readLines, readPaced } from './reading.js';

/** The end of a process's standard error, and of what it printed that was no message. */
export interface Tails {
  errors: string;
  noise: string;
}

export interface StdioTarget extends Program {
  /** For one message. */
  maxBytes: number;
  tails: Tails;
}

const KEPT_CHARACTERS = 4000;
const MOST_UNREAD_BYTES = 16 * 2 ** 20;
const MESSAGE_START = /\{\s*"(?:jsonrpc|id|result|method|error)"/;

export class StdioChannel implements Channel {
  readonly #started: Started;

  constructor(target: StdioTarget, inbox: Inbox) {
    this.#started = startProcess(target);
    const { child, stop } = this.#started;
    const { tails, maxBytes } = target;
    const end = (how: string): void => inbox.end(new ServerFailure('ended', `The server's process ${how}`));
    child.on('error', ({ errno = 0, code }: NodeJS.ErrnoException) =>
      end(`could not be started: ${getSystemErrorMap().get(errno)?.[1] ?? code}`),
    );
    // Read its remaining output first. A process that it started may hold the pipes open until that is stopped.
    child.on('exit', (code, signal) =>
      stop().then(() => end(signal ? `was ended by ${signal}` : `exited with code ${code}`)),
    );
    const onFailure = (failure: ServerFailure): void => {
      if (failure.kind === 'too_large') inbox.end(failure);
    };
    const decoder = new TextDecoder();
    readPaced(child.stderr, (part) => {
      tails.errors = (tails.errors + decoder.decode(part, { stream: true })).slice(-KEPT_CHARACTERS);
      return 0;
    }).catch(() => {});
    readLines(child.stdout, maxBytes, (line) => {
      // A banner or a progress note may lack its line break.
      const messages = messagesIn(line.slice(Math.max(0, line.search(MESSAGE_START))));
      if (messages.length === 0)
        tails.noise = `${tails.noise}${line.slice(-KEPT_CHARACTERS)}\n`.slice(-KEPT_CHARACTERS);
      for (const message of messages) inbox.receive(message);
    }).catch(onFailure);
  }

  async send(message: Message): Promise<void> {
    const { stdin } = this.#started.child;
    if (stdin.writableLength > MOST_UNREAD_BYTES) throw new ServerFailure('down', 'The server does not read its input');
    stdin.write(`${JSON.stringify(message)}\n`);
  }

  close(): Promise<void> {
    return this.#started.stop();
  }
}
