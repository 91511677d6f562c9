// Checks a response against our API document and, on an official route, against the official one too.
import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { parse } from 'yaml';
import { apiDocument } from '../../src/generated/document.js';
import { hasSharedData, sharedPath } from './shared-data.js';

function checkerFor(label, { paths, components }) {
  const ajv = addFormats(new Ajv2020({ strict: false })).addSchema({ paths, components }, 'api');
  const routes = Object.keys(paths).map((path) => ({
    path,
    pattern: new RegExp(`^${path.replace(/\{\w+\}/g, '[^/]+')}/?$`),
  }));
  return (method, url, { status, body, type }, { complete }) => {
    const path = routes.find(({ pattern }) => pattern.test(url.split('?')[0].replace(/^\/v0\//, '/v0.1/')))?.path;
    const responses = paths[path]?.[method]?.responses;
    if (status === 304 || method === 'options' || method === 'head') return;
    const described = responses?.[status];
    if (described && status === 204) return;
    if (described && !described.content[type])
      throw new Error(`${method} ${url} answered ${type}, which ${label} does not describe`);
    if (!described && complete && responses && status < 400)
      throw new Error(`${label} has no ${status} for ${method} ${url}`);
    const pointer = described
      ? `paths/${encodeURIComponent(path.replaceAll('/', '~1'))}/${method}/responses/${status}/content/application~1json/schema`
      : complete && status >= 400 && 'components/schemas/Problem';
    if (!pointer || (described && type !== 'application/json')) return;
    const validate = ajv.getSchema(`api#/${pointer}`);
    if (!validate(body))
      throw new Error(`${method} ${url} (${status}) breaks ${label}: ${ajv.errorsText(validate.errors)}`);
  };
}

const ours = checkerFor('our API document', apiDocument);
const official =
  hasSharedData &&
  checkerFor('the official API document', parse(readFileSync(sharedPath('official/openapi.yaml'), 'utf8')));

export function checkResponse(method, url, response) {
  if (response.body?.jsonrpc) return;
  ours(method, url, response, { complete: true });
  if (official) official(method, url, response, { complete: false });
}
