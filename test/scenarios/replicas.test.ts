// A replica enforces and records until it ends, and a new one knows what the others have acknowledged.
import { describe, expect, test } from 'vitest';
import { callTool, endpointOf, hosting, openStream, rpc } from '../hosted/support.js';
import { environmentForTest, serveProcess } from '../support/process.js';
import { registryForSuite, registryForTest } from '../support/registry.js';
import { hasServices, runSql } from '../support/services.js';
import { collectionOf, loggedCalls, suspend } from './endpoints.js';
import { callOf, openSession, post, reading } from './requests.js';
import { hostForSuite } from './server.js';

describe.skipIf(!hasServices)('replicas', () => {
  const host = hostForSuite();
  const registry = registryForSuite(hosting());
  const options = () => hosting({ env: { DATABASE_URL: registry.env.DATABASE_URL } });
  const newReplica = () => registryForTest(options());
  const newProcess = async () => serveProcess(await environmentForTest(options()));

  async function beginWaiting(replica, server) {
    server.hold('wait');
    const calling = callTool(endpointOf(replica, server.name), registry.adminKey, 'wait').catch(() => 'cut off');
    await expect.poll(() => server.callsOf('wait')).toHaveLength(1);
    return { calling };
  }

  async function beginDrain({ child, url }) {
    child.kill('SIGTERM');
    await expect.poll(async () => (await fetch(`${url}/ready`).catch(() => ({}))).status).not.toBe(200);
  }

  test('after SIGTERM, a hold ends a call under way', async () => {
    const [replica, server] = await Promise.all([newProcess(), host.add(registry)]);
    // This one keeps the drain going, so that its end is not what ends the other.
    const neighbour = await host.add(registry);
    await beginWaiting(replica, neighbour);
    const { calling } = await beginWaiting(replica, server);
    await beginDrain(replica);
    await suspend(registry, server);
    expect(await calling).toMatchObject({ result: { isError: true } });
    expect(neighbour.callsOf('wait')[0].isOver).toBeUndefined();
    expect((await callTool(endpointOf(replica, neighbour.name), registry.adminKey, 'write')).status).toBe(503);
    expect(neighbour.callsOf('write')).toEqual([]);
  });

  test.each(['it', 'another replica'])("after SIGTERM, a client's answer that is sent to %s is taken", async (to) => {
    const [replica, server] = await Promise.all([newProcess(), host.add(registry)]);
    const url = endpointOf(replica, server.name);
    const session = await openSession(url, registry.adminKey, { elicitation: {} });
    const body = reading(await post(url, registry.adminKey, callOf('ask'), session));
    await expect.poll(() => body.text).toMatch(/elicitation\/create.*\n\n/);
    const { id } = JSON.parse(/data: (.*elicitation\/create.*)/.exec(body.text)[1]);
    await beginDrain(replica);
    const answer = { jsonrpc: '2.0', id, result: { action: 'accept', content: { name: 'Ann' } } };
    const target = to === 'it' ? url : endpointOf(registry, server.name);
    expect((await post(target, registry.adminKey, answer, session)).status).toBe(202);
    await expect.poll(() => body.text, { timeout: 15_000 }).toContain('asked: Ann');
    await expect.poll(() => replica.child.exitCode).toBe(0);
  });

  test('a call that outlasts the drain gets an error result and a row', async () => {
    const [replica, server] = await Promise.all([newProcess(), host.add(registry)]);
    const { calling } = await beginWaiting(replica, server);
    await replica.kill('SIGTERM');
    expect(await loggedCalls(registry, server)).toMatchObject([{ tool: 'wait', outcome: 'failed' }]);
    expect(await calling).toMatchObject({ status: 200, result: { isError: true } });
  });

  test('a call that may write has its row after kill -9', async () => {
    const [replica, server] = await Promise.all([newProcess(), host.add(registry)]);
    await beginWaiting(replica, server);
    await replica.kill('SIGKILL');
    expect(await loggedCalls(registry, server)).toMatchObject([{ tool: 'wait', outcome: 'unknown' }]);
  });

  describe.each(['one server', 'a collection'])('a new replica, at %s,', (endpoint) => {
    /** `move` stops the replica at `url`, and returns the same endpoint of one that starts afterwards. */
    async function begin() {
      const [old, server] = await Promise.all([newReplica(), host.add(registry)]);
      const url = endpoint === 'one server' ? endpointOf(old, server.name) : await collectionOf(old, [server]);
      const { key } = await registry.key('reader');
      async function move() {
        await old.stop();
        // Messages between replicas soon expire, so nothing that lasts may depend on them.
        await runSql(registry.env.DATABASE_URL, 'delete from gateway_letters');
        return url.replace(old.url, (await newReplica()).url);
      }
      return { server, url, key, move, prefix: endpoint === 'one server' ? '' : 'hr__' };
    }

    test('knows a task', async () => {
      const { server, url, key, move, prefix } = await begin();
      const { taskId } = (await rpc(url, key, 'tools/call', { name: `${prefix}begin`, task: {} })).result.task;
      const { result, error } = await rpc(await move(), key, 'tasks/get', { taskId });
      expect(error ?? result).toMatchObject({ taskId, statusMessage: server.name });
    });

    test.each(['up', 'down'])('keeps a subscription, with the server %s as the stream opens', async (state) => {
      const { server, url, key, move } = await begin();
      const uri = 'file:///handbook';
      const { session } = await openStream(url, key);
      await rpc(url, key, 'resources/list', {}, session);
      expect((await rpc(url, key, 'resources/subscribe', { uri }, session)).result).toEqual({});
      const moved = await move();
      server.subscribed.clear();
      if (state === 'down') server.stop();
      const stream = await fetch(moved, { headers: { authorization: `Bearer ${key}`, ...session } });
      const body = reading(stream);
      // This read fails along with the subscription, or after it.
      if (state === 'down') expect((await rpc(moved, key, 'resources/read', { uri }, session)).error.code).toBe(-32603);
      server.start();
      const heard = () => {
        if (server.subscribed.has(uri)) server.announce('resources/updated', { uri });
        return body.text;
      };
      await expect.poll(heard, { timeout: 10_000 }).toContain('notifications/resources/updated');
    });

    test('refuses a session that has ended', async () => {
      const { url, key, move } = await begin();
      const session = await openSession(url, key);
      const ended = await fetch(url, { method: 'DELETE', headers: { authorization: `Bearer ${key}`, ...session } });
      expect([ended.status, (await rpc(await move(), key, 'ping', {}, session)).status]).toEqual([200, 404]);
    });
  });
});
