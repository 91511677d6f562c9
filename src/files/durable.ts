// Writes that survive a power loss. A file's name is part of its folder, so that is synced too.

// Not imported, so that a browser's bundler has nothing to resolve in the client.
const fs = () => process.getBuiltinModule('node:fs');
const paths = () => process.getBuiltinModule('node:path');

/** How a system says that it cannot sync a folder: Windows, some network disks, and a folder that may not be listed. */
const CANNOT_SYNC_FOLDERS = ['EPERM', 'EISDIR', 'EINVAL', 'ENOTSUP', 'EACCES'];

function sync(path: string, flags: 'r' | 'r+'): void {
  const descriptor = fs().openSync(path, flags);
  try {
    fs().fsyncSync(descriptor);
  } finally {
    fs().closeSync(descriptor);
  }
}

export function syncFolder(folder: string): void {
  try {
    sync(folder, 'r');
  } catch (error) {
    if (!CANNOT_SYNC_FOLDERS.includes((error as { code: string }).code)) throw error;
  }
}

/** Syncs a folder with everything in it. */
export function syncTree(folder: string): void {
  for (const entry of fs().readdirSync(folder, { withFileTypes: true })) {
    const path = paths().join(folder, entry.name);
    if (entry.isDirectory()) syncTree(path);
    else sync(path, 'r+');
  }
  syncFolder(folder);
}

/** Makes a folder and its missing parents, for their owner alone. */
export function makeFolder(folder: string): void {
  if (fs().existsSync(folder)) return;
  const parent = paths().dirname(folder);
  if (parent !== folder) makeFolder(parent);
  // With `recursive` it is no error if another process was quicker.
  fs().mkdirSync(folder, { recursive: true, mode: 0o700 });
  syncFolder(parent);
}

/** Fails with EEXIST if the file is there. */
export function createFile(file: string, text: string): void {
  fs().writeFileSync(file, text, { flag: 'wx', flush: true });
  syncFolder(paths().dirname(file));
}

/** Writes a file for its owner alone. It is never seen half written: `putInPlace` gives a whole draft its name. */
export function writePrivateFile(
  file: string,
  text: string,
  putInPlace: (draft: string, file: string) => void = fs().renameSync,
): void {
  const folder = paths().dirname(file);
  const draft = `${file}.${crypto.randomUUID().slice(0, 8)}.tmp`;
  makeFolder(folder);
  try {
    fs().writeFileSync(draft, text, { flag: 'wx', mode: 0o600, flush: true });
    putInPlace(draft, file);
  } finally {
    fs().rmSync(draft, { force: true });
  }
  syncFolder(folder);
}
