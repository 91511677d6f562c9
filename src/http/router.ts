// Finds the API's operation for a request. Express's own router would take a tenth of a lookup's time.
import type { Request, Response } from 'express';
import { RegistryError } from '../domain/errors.js';
import type { Operation } from './operations.js';

export type Route = (request: Request, response: Response) => Promise<unknown>;

/** Gives the route of a URL, if it has one. */
export type Router = (url: string) => Route | undefined;

const PARAMETER = /\{(\w+)\}/g;

/** As in Express, neither letter case nor a slash at the end matters. */
const patternOf = (path: string): RegExp =>
  new RegExp(`^${path.replaceAll('.', '\\.').replace(PARAMETER, '([^/?]+)')}/?(?:\\?|$)`, 'i');

function decoded(name: string, text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw new RegistryError('bad_request', `${name}: has a % that begins no valid escape`);
  }
}

/** Paths are tried in the order given. */
export function routerOf(operations: Operation[], routeOf: (operation: Operation) => Route): Router {
  const paths = [...new Set(operations.map(({ path }) => path))].map((path) => {
    const own = operations.filter((operation) => operation.path === path);
    const routes = new Map(own.map((operation) => [operation.method.toUpperCase(), routeOf(operation)]));
    const names = [...path.matchAll(PARAMETER)].map(([, name]) => name as string);
    return { pattern: patternOf(path), template: path.replace(PARAMETER, ':$1'), routes, names };
  });
  return (url) => {
    for (const { pattern, template, routes, names } of paths) {
      const values = pattern.exec(url);
      if (!values) continue;
      return (request, response) => {
        response.locals.route = template;
        const route = routes.get(request.method === 'HEAD' ? 'GET' : request.method);
        if (!route) {
          const allowed = [...routes.keys()].join(', ');
          response.setHeader('Allow', allowed);
          throw new RegistryError('method_not_allowed', `This route takes ${allowed}`);
        }
        request.params = {};
        for (const [index, name] of names.entries()) request.params[name] = decoded(name, values[index + 1] as string);
        return route(request, response);
      };
    }
  };
}
