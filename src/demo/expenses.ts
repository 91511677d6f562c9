// The demo's server that needs each user's own sign-in.
import { currentEndpoint, type Endpoint, lockedEndpoint } from './endpoints.js';
import { toyIssuer } from './issuer.js';
import { urlOf } from './loopback.js';
import { expenses } from './toolboxes.js';

const SCOPES = ['expenses:read', 'expenses:write'];
const EMPLOYEES = ['E1001', 'E1002'];

export function expensesEndpoint(): Endpoint {
  const issuer = toyIssuer(
    'Expenses',
    EMPLOYEES.map((sub) => ({ sub, label: `employee ${sub}` })),
  );
  const accounts = new Map(EMPLOYEES.map((employee) => [employee, currentEndpoint(expenses(employee))]));
  return {
    async handle(request, response) {
      const url = urlOf(request);
      const account = accounts.get(issuer.holderOf(request.headers.authorization) ?? '');
      const handle = issuer.handlerFor(url) ?? (account ?? lockedEndpoint(url.origin, SCOPES)).handle;
      await handle(request, response);
    },
  };
}
