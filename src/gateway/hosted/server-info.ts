import type { Approval } from '../../registry/gateway/approval.js';
import { INSTRUCTIONS } from '../capability-tools.js';
import { ALL_CAPABILITIES, type Face } from '../protocol/decode.js';
import type { Link } from '../upstream/upstream.js';
import { ignore, waitFor } from '../waiting.js';
import type { Visit } from './http-request.js';

const GREETING_MS = 5000;

/** One server is announced with the features that it has, and in the words that are approved. */
export async function faceOf({ endpoint }: Visit, [link]: Link[]): Promise<Omit<Face, 'identity'>> {
  if (endpoint.server === undefined || !link)
    return {
      capabilities: ALL_CAPABILITIES,
      instructions: endpoint.collection === undefined ? INSTRUCTIONS : undefined,
    };
  const connection = await waitFor(link.use(async (open) => open).catch(ignore), GREETING_MS, ignore);
  const { remotes } = link.approval as Approval;
  const { instructions } = connection ? link.route.source : (remotes[0] ?? {});
  if (!connection) return { capabilities: { ...ALL_CAPABILITIES, tasks: undefined }, instructions };
  const features = Object.entries(ALL_CAPABILITIES).filter(
    ([feature]) => feature === 'tools' || connection.announces(feature),
  );
  const resources = connection.announces('resources') && {
    resources: { listChanged: true, subscribe: connection.announces('resources', 'subscribe') },
  };
  const tasks = connection.isModern && { tasks: undefined };
  return { capabilities: { ...Object.fromEntries(features), ...resources, ...tasks }, instructions };
}
