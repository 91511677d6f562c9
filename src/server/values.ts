// The kinds of value that the environment and the config file share.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import { messageOf } from '../domain/errors.js';

export type Environment = Record<string, string | undefined>;

export const httpUrl = z
  .url({ protocol: /^https?$/, error: 'must be an http:// or https:// URL' })
  .refine((url) => !/^[^/]*\/\/[^/?#]*@/.test(url), 'must not hold a user or a password');

/** A CIDR. A single address becomes one. */
export const network = z
  .string()
  .transform((text) => (ipaddr.isValid(text) ? `${text}/${text.includes(':') ? 128 : 32}` : text))
  .refine((text) => ipaddr.isValidCIDR(text), 'must be an IP address or a CIDR');

/** A YAML author may write one value where a list is meant, and a number or a boolean where text is. */
export const listOf = <T extends z.ZodType>(item: T): z.ZodType<z.output<T>[]> =>
  z.preprocess(
    (value) => [value].flat().map((part) => (['number', 'boolean'].includes(typeof part) ? String(part) : part)),
    z.array(item),
  );

export const readText = (path: string): string => new TextDecoder().decode(readFileSync(path));

export const fileIn = (folder: string): z.ZodType<string> =>
  z.string().transform((path, context) => {
    try {
      return readText(resolve(folder, path)).trim();
    } catch (error) {
      context.addIssue(messageOf(error));
      return z.NEVER;
    }
  });

/** A secret is never in the config file itself, which is meant to be checked in. */
export const secretFrom = (environment: Environment, folder: string): z.ZodType<string> =>
  z
    .strictObject(
      { env: z.string().optional(), file: fileIn(folder).optional() },
      'must be { env: NAME } or { file: PATH }',
    )
    .transform(({ env, file }, context) => {
      const secret = env === undefined ? file : environment[env]?.trim();
      if (secret) return secret;
      context.addIssue(
        env === undefined ? 'must name a variable, or a file that is not empty' : `the variable ${env} is not set`,
      );
      return z.NEVER;
    });

export function parseOrExplain<T>(schema: z.ZodType<T>, value: unknown, heading: string): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) =>
    [z.core.toDotPath(path), message].filter(Boolean).join(': '),
  );
  throw new Error(`${heading}. ${faults.join('; ')}`);
}

export const namespace = z
  .string()
  .regex(/^[a-zA-Z0-9-]+(\.[a-zA-Z0-9-]+)*$/, 'must be a namespace such as com.example');
