import type { Schemas } from '../../generated/api.js';
import { digestOf } from '../digest.js';
import type { Submission } from '../document/check.js';
import type { Package } from './packages.js';

export type Declared = Schemas['DeclaredSynopsis'];

export const RISKS: Schemas['Risk'][] = ['low', 'medium', 'high'];

/** A version's text as it is stored: JSON, so that a page is served without parsing its documents. */
export interface Content {
  document: string;
  declared: string | null;
  /** The part of the reader's synopsis that the version alone decides. */
  ownSynopsis: string;
}

/** What the rules need of a version's content, small enough to load for every version of a name. */
export interface Outline {
  digest: string;
  capabilityDigest: string;
  /** Of the remotes, authorisation, data handling and risk. With the packages, it is what production approval is for. */
  productionBasis: string;
  remotes: { type: Schemas['Remote']['type']; url: string }[];
  /** Where the remotes with variables lead by default, if there are any. */
  defaultUrls?: string[];
  packages: Package[];
  declaresTools: boolean;
}

function highestRisk(capabilities: Schemas['Capability'][] = []): Schemas['Risk'] | undefined {
  if (capabilities.some(({ risk }) => risk === undefined)) return undefined;
  return RISKS.findLast((level) => capabilities.some(({ risk }) => risk === level));
}

function ownSynopsisOf({ server, declared = {} }: Submission): Schemas['Synopsis'] {
  return {
    serverId: server.name,
    version: server.version,
    displayName: server.title?.trim() || server.name.slice(server.name.indexOf('/') + 1),
    description: declared.summary?.trim() ? declared.summary : server.description,
    owner: declared.owner,
    capabilityCategories: declared.capabilityCategories,
    tags: declared.tags,
    capabilities: declared.capabilities,
    risk: highestRisk(declared.capabilities),
    authorisation: declared.authorisation,
    dataHandling: declared.dataHandling,
    environments: declared.environments,
    documentationUrl: declared.documentationUrl,
  };
}

export const contentOf = (submission: Submission): Content => ({
  document: JSON.stringify(submission.server),
  declared: submission.declared ? JSON.stringify(submission.declared) : null,
  ownSynopsis: JSON.stringify(ownSynopsisOf(submission)),
});

export const submissionOf = ({ document, declared }: Pick<Content, 'document' | 'declared'>): Submission => ({
  server: JSON.parse(document),
  declared: declared === null ? undefined : JSON.parse(declared),
});

/** A large document's outline is made in a thread, and put here. */
export const knownOutlines = new WeakMap<Submission, Outline>();

export function outlineOf(submission: Submission): Outline {
  const outline = knownOutlines.get(submission) ?? makeOutline(submission);
  knownOutlines.set(submission, outline);
  return outline;
}

function makeOutline(submission: Submission): Outline {
  const { remotes = [], packages = [] } = submission.server;
  const { capabilities, tools, authorisation, dataHandling, environments } = submission.declared ?? {};
  const variables = remotes.flatMap(({ url, variables = {} }) =>
    Object.entries(variables).map(([name, one]) => JSON.stringify([url, name, one.value, one.default, one.choices])),
  );
  const defaultUrls = remotes
    .filter(({ url }) => url.includes('{'))
    .map(({ url, variables = {} }) =>
      url.replace(/\{([^{}]*)\}/g, (written, name) => variables[name]?.value ?? variables[name]?.default ?? written),
    );
  // The order of a list carries no meaning here, and a release that only reorders one keeps its production approval.
  const productionBasis = digestOf({
    remotes: remotes.map(({ type, url }) => `${type} ${url}`).sort(),
    // A variable's default can move a remote as well as its URL can.
    variables: variables.length > 0 ? variables.sort() : undefined,
    modes: authorisation?.supportedModes?.toSorted(),
    dataHandling: { ...dataHandling, residency: dataHandling?.residency?.toSorted() },
    risk: highestRisk(capabilities),
  });
  return {
    digest: digestOf(submission),
    capabilityDigest: digestOf({ productionBasis, remotes, capabilities, tools, environments }),
    productionBasis,
    remotes: remotes.map(({ type, url }) => ({ type, url })),
    ...(defaultUrls.length > 0 && { defaultUrls }),
    packages: packages.map(({ registryType, registryBaseUrl, identifier, version, runtimeArguments, transport }) => ({
      ...{ registryType, registryBaseUrl, identifier, version, runtimeArguments },
      transport: { type: transport.type, url: transport.url },
    })),
    declaresTools: Boolean(tools?.length),
  };
}

/** The declared synopsis that would give this reader's synopsis. Trust and health are not the publisher's to declare. */
export function declaredBehind(synopsis: Schemas['Synopsis'], description: unknown): Declared | undefined {
  const { owner, capabilityCategories, tags, capabilities, authorisation, dataHandling, environments } = synopsis;
  const fields = Object.entries({
    summary: synopsis.description === description ? undefined : synopsis.description,
    ...{ owner, capabilityCategories, tags, capabilities, authorisation, dataHandling, environments },
    documentationUrl: synopsis.documentationUrl,
  }).filter(([, value]) => value !== undefined);
  return fields.length > 0 ? Object.fromEntries(fields) : undefined;
}
