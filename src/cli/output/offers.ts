import type { Schemas } from '../../client/index.js';
import { indent } from './text.js';

export const offerLines = ({ name, description }: Schemas['Offer'], remark: unknown = ''): string[] => [
  `${name}  ${remark}`.trimEnd(),
  ...indent(description ? [description] : []),
];

export function toolLines({ name, description, inputSchema, annotations }: Schemas['Tool'], remark = ''): string[] {
  const required = Array.isArray(inputSchema?.required) ? inputSchema.required : [];
  const parameters = Object.keys(inputSchema?.properties ?? {}).map((key) =>
    required.includes(key) ? key : `${key}?`,
  );
  return [
    `${name}(${parameters.join(', ')})  ${annotations?.readOnlyHint === true ? 'read-only' : 'may write'}${remark}`,
    ...indent(description ? [description] : []),
  ];
}
