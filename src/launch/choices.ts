// What a developer is offered. It asks the allow lists' own rules, so nothing is offered that a list would block.
import type { Schemas } from '../generated/api.js';
import { type Product, whyUnlisted } from './allow-lists.js';
import { galleryPackageOf, galleryRemoteOf, withUsualRunner } from './gallery.js';
import { keyOf } from './keys.js';
import { EDITORS, type Editor, type Snippet, snippetFor, suits } from './snippets.js';
import { waysOf } from './ways.js';

const LIST_OF: Partial<Record<Editor, Product>> = {
  vscode: 'copilot',
  copilot: 'copilot',
  cursor: 'cursor',
  'claude-code': 'claude-code',
};

export interface Choice {
  label: string;
  snippet: Snippet;
  /** Why the editor's allow list cannot name it. Such a way is given only to someone who asks for it. */
  unlisted?: string;
}

export interface Choices {
  /** The best comes first. */
  choices: Choice[];
  /** Why there are no more. */
  notes: string[];
}

const inWords = (path: string): string => path.replace(/s\[(\d+)\]$/, (_, index) => ` ${Number(index) + 1}`);

export function choicesFor(editor: Editor, waysIn: Schemas['WaysIn']): Choices {
  const { ways, refusals } = waysOf(waysIn);
  const product = LIST_OF[editor];
  const choices = ways
    .filter((way) => suits(editor, way))
    .map((way) => {
      const reason = product && whyUnlisted(product, way);
      const unlisted = reason && `${reason}, so a managed allow list blocks it`;
      return { label: way.label, snippet: snippetFor(editor, waysIn.name, way), unlisted };
    });
  const notes = [
    ...(waysIn.note ? [waysIn.note] : []),
    ...refusals.map(({ path, reason }) => `No snippet for ${inWords(path)}. ${reason}.`),
    ...(choices.length < ways.length ? [`${EDITORS[editor]} cannot use a remote that speaks SSE.`] : []),
  ];
  return { choices, notes };
}

/** The sources of a gallery's entry. Undefined where it would have none. */
export function gallerySourcesOf(
  waysIn: Schemas['WaysIn'],
): Pick<Schemas['ServerJson'], 'remotes' | 'packages'> | undefined {
  const key = keyOf(waysIn.name);
  const ways = waysOf(waysIn).ways.filter((way) => !whyUnlisted('copilot', way));
  const remotes = ways.flatMap((way) => (way.type === 'stdio' ? [] : galleryRemoteOf(way, key)));
  const packages = ways
    .flatMap((way) => (way.type === 'stdio' && withUsualRunner(way)) || [])
    .map((way) => galleryPackageOf(way, key));
  if (remotes.length + packages.length === 0) return undefined;
  return { remotes: remotes.length > 0 ? remotes : undefined, packages: packages.length > 0 ? packages : undefined };
}
