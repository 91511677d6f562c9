// PGlite never syncs: it starts PostgreSQL with -F, its fdatasync does nothing, and its file system has no fsync.
import { fsyncSync } from 'node:fs';
import { type Extension, PGlite, type PGliteOptions } from '@electric-sql/pglite';
import { syncFolder } from '../files/durable.js';

/** The part of Emscripten's NODEFS that is used here. */
interface NodeFileSystem {
  stream_ops: { fsync?(stream: { nfd: number; node: { isFolder: boolean } }): number };
  realPath(node: object): string;
  /** Turns Node's error into the errno that PostgreSQL expects. */
  tryFSOperation(operation: () => void): void;
}

function addFsync(program: { NODEFS: unknown }): void {
  const files = program.NODEFS as NodeFileSystem;
  files.stream_ops.fsync = ({ nfd, node }) => {
    files.tryFSOperation(() => (node.isFolder ? syncFolder(files.realPath(node)) : fsyncSync(nfd)));
    return 0;
  };
}

const fsync: Extension = {
  name: 'fsync',
  setup: async (_client, options) => ({
    emscriptenOpts: { ...options, preRun: [...(options.preRun ?? []), addFsync] },
  }),
};

/** With these options a commit returns only once it is on the disk. */
export const WITH_SYNCS: PGliteOptions = {
  extensions: { fsync },
  startParams: [
    ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
    ...['-c', 'fsync=on', '-c', 'wal_sync_method=fsync'],
  ],
};
