import { text } from 'node:stream/consumers';
import { hosting } from '../hosted/support.js';
import { serve } from './http-servers.js';

export const TOKEN = 'the-token-of-the-collector';

/** `answer` gives the status for a batch, or nothing to cut the connection. */
export async function startCollector(format = 'json') {
  const collector = { rows: [], requests: [], answer: (_batch): unknown => 200 };
  const { origin } = await serve(async (request, response) => {
    const body = await text(request);
    const batch = JSON.parse(format === 'json' ? body : `[${body.trim().replaceAll('\n', ',')}]`);
    collector.requests.push(request.headers);
    const status = await collector.answer(batch);
    if (!status) return void response.destroy();
    if (status === 200) collector.rows.push(...batch);
    response.writeHead(Number(status)).end();
  });
  const header = { name: 'X-Token', prefix: 'Token ', value: { env: 'SIEM_TOKEN' } };
  return Object.assign(collector, {
    calls: () => [
      ...new Map(collector.rows.filter(({ kind }) => kind === 'call').map((row) => [row.id, row])).values(),
    ],
    options: ({ env, config, ...rest } = {}, gateway?) =>
      hosting(
        {
          ...rest,
          env: { ...env, SIEM_TOKEN: TOKEN },
          config: { ...config, collector: { url: origin, format, header } },
        },
        gateway,
      ),
  });
}
