// Reads the environment. A bad value stops the start, with the variable's name.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { messageOf } from '../domain/errors.js';
import { parseAllowList } from '../outbound/allow-list.js';
import { configFrom, loadConfig } from './config.js';
import type { Config } from './config-schema.js';
import { type Environment, httpUrl, network, parseOrExplain } from './values.js';

const whole = z.string().regex(/^\d+$/, 'must be a whole number').transform(Number);

const key = z.string().regex(/^[!-~]{24,}$/, 'must have at least 24 characters, all ASCII and none a space');

const gatewaySecret = z.string().min(32, 'must have at least 32 characters');

const allowList = z.string().transform((text, context) => {
  try {
    return parseAllowList(text);
  } catch (error) {
    context.addIssue(messageOf(error).replace(/^LOOKOUT_PROBE_ALLOW:? /, ''));
    return z.NEVER;
  }
});

const commaSeparated = z.string().transform((text) =>
  text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean),
);

const variables = z.object({
  HOST: z.string().default('127.0.0.1'),
  PORT: whole.pipe(z.number().max(65_535)).default(8080),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must start with postgres://')
    .optional(),
  MEILI_URL: httpUrl.optional(),
  MEILI_KEY: z.string().optional(),
  LOOKOUT_DATA_DIR: z
    .string()
    .prefault('.lookout')
    .transform((folder) => resolve(folder)),
  LOOKOUT_ADMIN_KEY: key.optional(),
  LOOKOUT_METRICS_KEY: key.optional(),
  LOOKOUT_GATEWAY_SECRET: gatewaySecret.optional(),
  LOOKOUT_GATEWAY_FORMER_SECRET: gatewaySecret.optional(),
  LOOKOUT_PUBLIC_URL: httpUrl.transform((url) => new URL(url).href.replace(/\/+$/, '')).optional(),
  LOOKOUT_ANONYMOUS: z.stringbool().default(false),
  LOOKOUT_PROBE_ALLOW: allowList.prefault(''),
  LOOKOUT_PROBE_INTERVAL_SECONDS: whole.pipe(z.number().min(1).max(31_536_000)).default(300),
  LOOKOUT_PROBE_TIMEOUT_SECONDS: z.coerce.number().positive().max(600).default(20),
  LOOKOUT_EMBEDDINGS: z
    .string()
    .refine(
      (source) =>
        ['local', 'multilingual', 'off'].includes(source) || httpUrl.safeParse(source).success || existsSync(source),
      "must be local, multilingual, off, a model's folder that exists, or the URL of a service",
    )
    .default('local'),
  LOOKOUT_EMBEDDINGS_MODEL: z.string().optional(),
  LOOKOUT_EMBEDDINGS_KEY: z.string().optional(),
  HF_ENDPOINT: httpUrl.default('https://huggingface.co'),
  LOOKOUT_ENTRY_CACHE_MIB: whole.default(64),
  LOOKOUT_RATE_LIMIT: whole.default(6000),
  LOOKOUT_TRUSTED_PROXIES: commaSeparated.pipe(z.array(network)).default([]),
  LOOKOUT_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  LOOKOUT_CONFIG: z.string().optional(),
});

export type Settings = z.infer<typeof variables> & {
  config: Config;
  /** `files` are the file itself and those that it was found to name. */
  configFile?: { files: Set<string>; read(mayBeEmpty: boolean): Config };
};

export function readSettings(environment: Environment = process.env): Settings {
  // An empty variable, as a compose file leaves one, is an unset one.
  const given = Object.entries(environment).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : []));
  const settings = parseOrExplain(variables, Object.fromEntries(given), 'The settings are not valid');
  const path = settings.LOOKOUT_CONFIG;
  if (path === undefined) return { ...settings, config: configFrom({}) };
  const files = new Set([path]);
  const read = (mayBeEmpty: boolean): Config => loadConfig(path, environment, files, mayBeEmpty);
  const config = read(true);
  if (config.login && !settings.LOOKOUT_GATEWAY_SECRET)
    throw new Error(`${path} has \`login\`, which needs LOOKOUT_GATEWAY_SECRET to encrypt its keys and tokens`);
  return { ...settings, config, configFile: { files, read } };
}
