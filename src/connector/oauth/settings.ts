// What an operator, or a person's profile, says of one issuer that differs from the standard.
import { z } from 'zod';

/** A sign-in is safe only while Lookout chooses these, or they have a setting of their own. */
const RESERVED_PARAMETERS = [
  'client_id',
  'client_secret',
  'code_challenge',
  'code_challenge_method',
  'redirect_uri',
  'request',
  'request_uri',
  'resource',
  'response_type',
  'scope',
  'state',
];

const text = z.string().min(1);

const parameters = z
  .record(text, z.union([z.string(), z.number(), z.boolean(), z.null()], 'must be a text, or null to leave it out'))
  .superRefine((given, context) => {
    for (const name of RESERVED_PARAMETERS.filter((reserved) => reserved in given))
      context.addIssue({ code: 'custom', path: [name], message: 'cannot be set among the parameters' });
  });

export const ISSUER_SETTINGS = {
  clientId: text.optional(),
  scope: text.optional(),
  parameters: parameters.optional(),
  resource: z.union([z.literal(false), text], 'must be false, or the value to send').optional(),
  metadataIssuer: text.optional(),
};

export type IssuerSettings = z.infer<z.ZodObject<typeof ISSUER_SETTINGS>> & {
  /** Without it, the settings are for whichever issuer the server names. */
  issuer?: string;
  clientSecret?: string;
};
