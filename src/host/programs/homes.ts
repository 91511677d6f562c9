// A home folder for each caller, which belongs to a user id of their own where the host can give them one.
import { execFile } from 'node:child_process';
import { chmod, lstat, mkdir, mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { sha256 } from '../../domain/digest.js';
import { canEnter, claimUid, endProcessesOf, type UidRange, usableUids } from './users.js';

export interface Home {
  folder: string;
  uid?: number;
  /** Ends what still runs under its user id, and removes the folder unless it is kept. */
  leave(): Promise<void>;
}

export interface HomeSettings {
  url: string;
  /** Where they are kept. Without it each lasts as long as its process. */
  keptIn?: string;
  sameUser?: boolean;
}

/** Some programs list each folder on the way to a file. */
const OPEN = 0o755;
/** Not under /tmp, since Node looks for modules in every folder above a program, and anyone can write there. */
const PACKAGES = '/var/cache';
const FOLDER_NAME = /^[\da-f]{32}$/;

const execute = promisify(execFile);

const remove = (folder: string): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });

export const folderNameOf = (callerId: string): string => sha256(callerId).slice(0, 32);

export class Homes {
  /** By the folder's name. None is given back, since what its owner left outside their home would go with it. */
  readonly #given = new Map<string, Promise<number>>();

  private constructor(
    private readonly url: string,
    private readonly temporary: string,
    private readonly keptIn: string | undefined,
    private readonly uids: UidRange | undefined,
    /** By their names, the owners of the folders that were kept before the start. */
    readonly found: Map<string, number>,
    private readonly taken = new Set(found.values()),
  ) {}

  static async open({ url, keptIn: given, sameUser }: HomeSettings): Promise<Homes> {
    const keptIn = given && resolve(given);
    const found = new Map<string, number>();
    const uids = sameUser ? undefined : usableUids();
    if (keptIn) {
      const made = await mkdir(keptIn, { recursive: true });
      const names = await readdir(keptIn);
      for (const name of names) if (FOLDER_NAME.test(name)) found.set(name, (await lstat(join(keptIn, name))).uid);
      // Every user may enter the folders just made. One that existed is opened to them only if it holds nothing but homes.
      const outermost = made ?? (names.length === found.size ? keptIn : undefined);
      for (let folder = keptIn; uids && outermost && folder.length >= outermost.length; folder = dirname(folder))
        await chmod(folder, OPEN);
      if (uids && !canEnter(uids, keptIn))
        throw new Error(`Callers cannot reach ${keptIn}. It and each folder above it must be open to every user`);
    }
    const temporary = await mkdtemp(join(tmpdir(), 'lookout-host-'));
    if (uids) await chmod(temporary, OPEN);
    return new Homes(url, temporary, keptIn, uids, found);
  }

  get separatesUsers(): boolean {
    return this.uids !== undefined;
  }

  async enter(callerId: string, mayKeep: boolean): Promise<Home> {
    const isKept = mayKeep && this.keptIn !== undefined;
    const folder = join(isKept ? (this.keptIn as string) : this.temporary, folderNameOf(callerId));
    if (await mkdir(folder, { recursive: true, mode: 0o700 })) await mkdir(join(folder, 'tmp'), { mode: 0o700 });
    const uid = this.uids && (await this.#own(folder, callerId, this.uids));
    return {
      folder,
      uid,
      leave: async () => {
        if (uid) await endProcessesOf(uid);
        if (!isKept) await remove(folder);
      },
    };
  }

  /** A folder that `fill` writes under a user id of its own. After that every user can read it, and none can write. */
  async readOnly<T>(fill: (home: Home) => Promise<T>): Promise<{ filled: T; remove(): Promise<void> }> {
    const { uids } = this;
    const above = uids ? process.env.XDG_CACHE_HOME || PACKAGES : this.temporary;
    const folder = await mkdtemp(join(above, 'lookout-package-'));
    try {
      await mkdir(join(folder, 'tmp'));
      const uid = uids && (await this.#own(folder, folder, uids));
      const leave = async (): Promise<void> => (uid ? endProcessesOf(uid) : undefined);
      const filled = await fill({ folder, uid, leave }).finally(leave);
      if (uid) {
        await execute('chown', ['-Rh', `${process.getuid?.()}:${process.getgid?.()}`, folder]);
        await execute('chmod', ['-R', 'ug-s,go=rX', folder]);
      }
      return { filled, remove: () => remove(folder) };
    } catch (error) {
      await remove(folder);
      throw error;
    }
  }

  close(): Promise<void> {
    return remove(this.temporary);
  }

  /** The present owner is not trusted: after a copy or a host that gave no ids, several folders have the same. */
  async #own(folder: string, callerId: string, uids: UidRange): Promise<number> {
    const name = folderNameOf(callerId);
    if (!this.#given.has(name)) {
      const earlier = this.found.get(name);
      const isSole = [...this.found.values()].filter((owner) => owner === earlier).length === 1;
      this.#given.set(name, claimUid(uids, `${this.url} ${callerId}`, this.taken, isSole ? earlier : undefined));
    }
    const uid = await (this.#given.get(name) as Promise<number>);
    if ((await lstat(folder)).uid !== uid) await execute('chown', ['-Rh', `${uid}:${uid}`, folder]);
    return uid;
  }
}
