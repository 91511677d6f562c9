import { messageOf } from '../../domain/errors.js';
import { namesHost } from '../../outbound/allow-list.js';
import { secureContextFor } from '../../outbound/guarded-fetch.js';
import { hostOf, ProxyClient, ProxyRefusal } from '../../outbound/proxy.js';
import type { Registry } from '../registry.js';
import { type Check, failure, judge, warning } from './checks.js';

/** Asks for a tunnel to the first name of the allow list, or with none to the proxy itself, and sends nothing in it. */
export async function checkEgress({ prober }: Registry): Promise<Check[]> {
  const { egress, allowList, ca } = prober.options;
  if (!egress) return [];
  const url = new URL(egress.proxy);
  const name = allowList.names.find((one) => !namesHost(egress.except, one));
  const client = new ProxyClient(egress.proxy, { secureContext: secureContextFor(ca) });
  const error = await client.tunnel(name ?? hostOf(url), name ? '443' : url.port || '443').then(
    (socket) => void socket.destroy(),
    (fault: unknown) => fault,
  );
  await client.destroy();
  const status = error instanceof ProxyRefusal ? error.status : undefined;
  return judge(
    'Egress proxy',
    name ? `${url.origin} opens a tunnel to ${name}` : `${url.origin} answers. No server was tried through it`,
    !!error && !status && failure(`${url.origin}: ${messageOf(error)}`, 'Check `egress.proxy`, and `probe.caFile`.'),
    status === 407 &&
      failure(
        `${url.origin} wants other credentials`,
        'Give `egress.proxy` as a secret that holds the URL with a user and a password.',
      ),
    !!status &&
      status !== 407 &&
      name &&
      warning(
        `${url.origin} answered HTTP ${status} when asked for ${name}:443`,
        'Admit that host at the proxy, or add it to `egress.except`.',
      ),
  );
}
