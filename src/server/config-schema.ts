// What the config file may hold. An unknown key is refused.

import { X509Certificate } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { ISSUER_SETTINGS } from '../connector/oauth/settings.js';
import { messageOf } from '../domain/errors.js';
import { LENIENCIES } from '../domain/trust/approval-rules.js';
import { parseAllowList } from '../outbound/allow-list.js';
import { credentialsFrom, headerFrom, sharedCredentialsFrom } from './credentials.js';
import {
  fileIn,
  httpUrl,
  listOf,
  namespace,
  network,
  readText,
  type Sources,
  secretFrom,
  unreadSecret,
} from './values.js';

const DEFAULT_CATEGORIES = fileURLToPath(new URL('../../seed/categories.json', import.meta.url));

/** Somebody waits for an answer to these. */
const REQUESTS = ['confirmation_requested', 'access_requested'] as const;
const USUAL_EVENTS = ['published', 'approved', 'revoked', 'drift', 'health', ...REQUESTS] as const;

const OTHER_EVENTS = [
  'rejected',
  'reopened',
  'status',
  'hold',
  'access',
  'offer',
  'edited',
  'package_block',
  'advisory',
  'renewal',
  'contact',
  'moved',
  'rule',
  'confirmation',
  'access_decided',
] as const;
const EVENTS_FOR_PEOPLE = [
  'published',
  'edited',
  'drift',
  'hold',
  'package_block',
  'advisory',
  'renewal',
  ...REQUESTS,
] as const;

const text = z.string().min(1);
const texts = listOf(text);
/** As a browser sends them: without a path or a trailing slash, and in lower case. */
const origins = listOf(
  text.transform((origin) => (httpUrl.safeParse(origin).success ? new URL(origin).origin : origin)),
);
const slug = z.string().regex(/^[a-z0-9-]+$/, 'must be lower-case letters, digits and dashes');

const access = z.strictObject({
  visibility: z.enum(['public', 'organisation', 'restricted']),
  groups: texts.optional(),
  tenants: texts.optional(),
  detailsRestricted: z.boolean().optional(),
});

const category = z.strictObject({
  id: slug,
  label: text,
  blurb: text,
});

const rule = z.strictObject({
  when: z.record(text, texts).default({}),
  roles: listOf(z.enum(['reader', 'inspector', 'publisher', 'reviewer', 'admin'])).default([]),
  namespaces: listOf(
    text.refine(
      (name) => namespace.safeParse(name.replace(/\{.+?\}/g, 'x')).success,
      'must be a namespace such as com.example or io.github.{claim}',
    ),
  ).default([]),
  groups: texts.default([]),
  tenant: text.optional(),
  autoApprove: z.boolean().default(false),
});

const serverPatterns = listOf(z.string().regex(/^\*$|\/|\*$/, 'must be a name, or a pattern such as com.example/*'));

const gatewayLimits = z.strictObject({
  timeoutSeconds: z.number().positive().max(3600).default(60),
  longestCallSeconds: z.number().positive().max(86_400).default(3600),
  unusedSeconds: z.number().positive().max(31_536_000).default(3600),
  maxRequestBytes: z
    .int()
    .positive()
    .max(2 ** 24)
    .default(2 ** 20),
  maxResultBytes: z
    .int()
    .positive()
    .max(2 ** 26)
    .default(4 * 2 ** 20),
  callerCallsAtOnce: z.int().positive().default(128),
  callerCallsAMinute: z.int().nonnegative().exactOptional(),
  callerStreams: z.int().positive().default(2000),
  serverCallsAtOnce: z.int().positive().default(512),
  serverCallsAMinute: z.int().nonnegative().exactOptional(),
});

const approvalRule = z.strictObject({
  name: slug,
  servers: serverPatterns,
  authors: texts.optional(),
  allow: listOf(z.enum(LENIENCIES)).default([]),
});

const issuer = z.strictObject({
  issuer: httpUrl,
  audiences: texts.optional(),
  jwksUri: httpUrl.optional(),
  groupsClaim: text.optional(),
  tenantClaim: text.optional(),
  scopePrefix: z
    .string()
    .regex(/^[!#-[\]-~]+$/, 'must be the start of a scope, such as https://registry.corp.example/mcp/')
    .optional(),
  rules: z.array(rule).min(1),
});

const proxyUrl = z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// URL' });

const hosts = texts.transform((items, context) => {
  try {
    return parseAllowList(items.join(','));
  } catch (error) {
    context.addIssue(messageOf(error));
    return z.NEVER;
  }
});

function isCertificate(pem: string): boolean {
  try {
    return Boolean(new X509Certificate(pem));
  } catch {
    return false;
  }
}

/** The error for a value that cannot be sent would quote it, in the log and in `status`. */
const fitsHeader = (value: string): boolean => /^[ -~]+$/.test(value);

const distinctBy =
  <T>(key: keyof T) =>
  (items: T[]): boolean =>
    new Set(items.map((item) => item[key])).size === items.length;

/** Its type is left to inference, because `Config` is derived from it. */
export function schemaOf(sources: Sources, readsSecrets = true) {
  const secretLike = (standIn: string): z.ZodType<string> =>
    readsSecrets ? secretFrom(sources) : unreadSecret(standIn);
  const secret = secretLike('A'.repeat(32));
  const secretUrl = secretLike('https://unread.example');
  const token = secret.refine(fitsHeader, 'must be one line of ASCII');
  const upstream = z
    .strictObject({
      name: slug,
      url: httpUrl
        .refine((url) => !/[?#]/.test(url), 'must have no query; choose names with include')
        .transform((url) => url.replace(/(\/v0(\.1)?(\/servers)?)?\/*$/, '')),
      token: token.optional(),
      include: texts.default(['*']),
      exclude: texts.default([]),
      access: access.optional(),
      approve: z.boolean().default(false),
      intervalSeconds: z.number().min(1).max(31_536_000).default(3600),
    })
    .refine(
      ({ token, access }) => token === undefined || access !== undefined,
      'has a token, so it needs `access`: a copy must not widen who can read it',
    );

  const receiverUrl = z.union(
    [httpUrl, secretUrl.pipe(httpUrl)],
    'must be an http:// or https:// URL, or a secret that holds one',
  );

  const webhook = z
    .strictObject({
      name: slug,
      url: receiverUrl,
      format: z.enum(['standard', 'slack']).default('standard'),
      secret: secret
        .pipe(
          z
            .string()
            .regex(
              /^(whsec_)?(?:[A-Za-z0-9+/]{4}){8,}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/,
              'must be whsec_ and at least 24 bytes in base64',
            ),
        )
        .optional(),
      events: listOf(z.enum([...USUAL_EVENTS, ...OTHER_EVENTS])).optional(),
    })
    .refine(({ format, secret }) => format === 'slack' || secret, { path: ['secret'], error: 'is required' })
    .transform(({ format, events = [...(format === 'slack' ? EVENTS_FOR_PEOPLE : USUAL_EVENTS)], ...rest }) => ({
      ...rest,
      format,
      // Whoever acts on a revocation has to hear of holds and blocks, which withdraw versions too.
      events: events.includes('revoked') ? [...events, 'hold' as const, 'package_block' as const] : events,
    }));

  return z
    .strictObject({
      upstreams: z.array(upstream).refine(distinctBy('name'), 'lists a name twice').default([]),
      webhooks: z.array(webhook).refine(distinctBy('name'), 'lists a name twice').default([]),
      collector: z
        .strictObject({
          url: receiverUrl,
          format: z.enum(['json', 'ndjson']).default('json'),
          header: headerFrom(secret)
            .refine(({ value }) => fitsHeader(value), 'must have one line of ASCII as its value')
            .optional(),
        })
        .optional(),
      console: z
        .strictObject({
          issuer: httpUrl,
          clientId: text,
          scope: text.default('openid profile'),
          parameters: z.record(text, text).default({}),
          origins: listOf(httpUrl).default([]),
        })
        .optional(),
      login: z
        .strictObject({
          issuer: httpUrl,
          clientId: text,
          clientSecret: secret.optional(),
          scope: text.refine((scope) => scope.split(' ').includes('openid'), 'must include openid').optional(),
          parameters: z.record(text, text).default({}),
          clientDocuments: z.boolean().default(true),
        })
        .optional(),
      quotas: z
        .strictObject({
          waitingVersions: z.int().positive().default(2000),
          waitingMebibytes: z.number().positive().default(128),
          storedMebibytes: z.number().positive().default(512),
        })
        .prefault({}),
      review: z
        .strictObject({
          rules: z.array(approvalRule).refine(distinctBy('name'), 'lists a name twice').default([]),
          renewAfterDays: z.number().positive().max(36_500).optional(),
        })
        .prefault({}),
      advisories: z
        .strictObject({
          url: httpUrl.transform((url) => url.replace(/(\/v1)?\/*$/, '')),
          token: token.optional(),
          intervalSeconds: z.number().min(1).max(31_536_000).default(21_600),
        })
        .optional(),
      auditLog: z.strictObject({ keepDays: z.number().positive().default(730) }).prefault({}),
      mcp: z.strictObject({ origins: origins.default([]) }).prefault({}),
      issuers: z.array(issuer).refine(distinctBy('issuer'), 'lists an issuer twice').default([]),
      defaultAccess: z.record(z.union([z.literal('*'), namespace]), access).default({}),
      anonymous: z.strictObject({ networks: listOf(network).optional(), origins: origins.optional() }).default({}),
      gatewayUrl: z
        .string()
        .regex(
          /^https?:\/\/(?:[^\s{}]|\{(?:name|namespace|server)\})+$/,
          'must be a URL, in which {name}, {namespace} and {server} may stand',
        )
        .optional(),
      snippets: z
        .strictObject({
          // An editor would expand anything else.
          clientId: z.string().regex(/^[\w.:/@~+=-]+$/, 'must be letters, digits and . : / @ ~ + = - _'),
          callbackPort: z.int().min(1).max(65_535).optional(),
        })
        .optional(),
      gateway: z
        .strictObject({
          allow: z
            .array(
              z.strictObject({ servers: serverPatterns, groups: texts.optional(), onRequest: z.boolean().optional() }),
            )
            .default([]),
          hooks: z
            .array(
              z.strictObject({
                url: httpUrl,
                servers: serverPatterns,
                on: listOf(z.enum(['call', 'result'])).default(['call']),
                token: token.optional(),
                timeoutSeconds: z.number().positive().max(60).default(5),
              }),
            )
            .default([]),
          questions: listOf(z.enum(['elicitation', 'sampling', 'roots'])).default(['elicitation', 'sampling', 'roots']),
          credentials: credentialsFrom(secret).default([]),
          clients: z
            .array(
              z
                .strictObject({
                  issuer: httpUrl,
                  namespaces: listOf(namespace),
                  ...ISSUER_SETTINGS,
                  clientSecret: secret.optional(),
                })
                .refine(({ clientId, clientSecret }) => clientId || !clientSecret, {
                  path: ['clientSecret'],
                  error: 'needs clientId',
                }),
            )
            .default([]),
          limits: gatewayLimits.prefault({}),
          keepDays: z.number().positive().default(90),
        })
        .prefault({}),
      egress: z
        .strictObject({
          proxy: z.union(
            [httpUrl, secretUrl.pipe(proxyUrl)],
            'must be an http:// or https:// URL, or a secret that holds one. Only a secret may hold a password',
          ),
          except: hosts.prefault([]),
        })
        .optional(),
      categories: z
        .array(category)
        .min(1)
        .refine(distinctBy('id'), 'lists an id twice')
        .prefault(() => JSON.parse(readText(DEFAULT_CATEGORIES))),
      probe: z
        .strictObject({
          drift: z.enum(['enforce', 'suspend', 'report']).default('enforce'),
          caFile: (readsSecrets
            ? fileIn(sources).refine(isCertificate, 'must hold PEM certificates')
            : text
          ).optional(),
          credentials: sharedCredentialsFrom(secret).default([]),
        })
        .prefault({}),
      scanner: z
        .strictObject({
          url: httpUrl,
          token: token.optional(),
          timeoutSeconds: z.number().positive().max(60).default(10),
        })
        .optional(),
      search: z
        .strictObject({
          synonyms: z
            .record(text, texts)
            .default({})
            .transform((synonyms) => Object.entries(synonyms).map((group) => group.flat())),
          learn: z.boolean().default(true),
          strongFrom: z.number().positive().max(1).default(0.41),
          cutOff: z.number().min(0).max(1).default(0.21),
        })
        .prefault({}),
      readLog: z
        .strictObject({ keepQueries: z.boolean().default(true), keepDays: z.number().positive().default(30) })
        .prefault({}),
    })
    .refine(({ snippets, issuers }) => !snippets || issuers.length > 0, {
      path: ['snippets', 'clientId'],
      error: 'names a client of the first of `issuers`, and there is none',
    })
    .refine(({ console, issuers }) => !console || issuers.some(({ issuer }) => issuer === console.issuer), {
      path: ['console', 'issuer'],
      error: 'must be one of `issuers`, or its tokens would be refused',
    })
    .refine(({ login, issuers }) => !login || issuers.some(({ issuer }) => issuer === login.issuer), {
      path: ['login', 'issuer'],
      error: 'must be one of `issuers`, whose rules say what people may do',
    });
}

export type Config = z.infer<ReturnType<typeof schemaOf>>;
