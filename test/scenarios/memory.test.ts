// What the gateway keeps of a request takes no more memory than its bounds count.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, onTestFinished, test } from 'vitest';
import { cut } from '../../src/domain/text.js';
import { Reply } from '../../src/gateway/hosted/reply.js';
import { decode } from '../../src/gateway/protocol/decode.js';
import { LocalMailbox } from '../../src/gateway/protocol/mailbox.js';
import { RecentGoals } from '../../src/gateway/recent-goals.js';
import { Limiter } from '../../src/registry/limiter.js';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

const ROUNDS = 12;

/** The megabytes of heap that stay in use for each value that `keep` returns. */
function megabytesKeptBy(keep) {
  collectGarbage();
  const before = process.memoryUsage().heapUsed;
  const kept = Array.from({ length: ROUNDS }, (_, round) => keep(round));
  collectGarbage();
  return (process.memoryUsage().heapUsed - before) / kept.length / 1e6;
}

const longText = (round) => JSON.parse(`"${`${round}`.padEnd(1e6, 'x')}"`);

test.each([
  [
    "a client's name",
    (name) => decode({ method: 'initialize', params: { clientInfo: { name } } }, { questions: [] }).terms,
  ],
  ['a text for the log', (text) => cut(text, 200)],
  [
    'a goal',
    (text) => {
      const goals = new RecentGoals();
      goals.note('ann', [['com.example/hr', text.slice(0, 2000)]]);
      return goals;
    },
  ],
])('%s that was cut from a megabyte does not keep the megabyte', (_, keep) => {
  expect(megabytesKeptBy((round) => keep(longText(round)))).toBeLessThan(0.5);
});

test('an answer that nobody waits for takes about its length, and can still be taken', async () => {
  const mailbox = new LocalMailbox();
  const answer = () => ({ result: { values: Array.from({ length: 100_000 }, () => ({})) } });
  expect(megabytesKeptBy((round) => mailbox.post(`box ${round}`, answer()))).toBeLessThan(1);
  expect((await mailbox.take('box 0', new AbortController().signal)).result.values).toHaveLength(100_000);
});

test("notices that a caller's clients leave unread share the caller's room, and give it back", async () => {
  const room = new Limiter({ each: 300_000 });
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => server.close());
  await once(server, 'listening');
  const responses = [];
  for (let client = 0; client < 5; client++) {
    connect(server.address().port, '127.0.0.1')
      .on('error', () => {})
      .write('GET / HTTP/1.1\r\nHost: x\r\n\r\n');
    responses.push((await once(server, 'request'))[1]);
  }
  for (const response of responses) {
    const reply = new Reply(response, (bytes) => room.take('ann', bytes));
    for (let notice = 0; notice < 50; notice++) reply.write({ method: 'notice', params: { text: 'x'.repeat(10_000) } });
  }
  expect(responses.reduce((total, { writableLength }) => total + writableLength, 0)).toBeLessThan(400_000);
  await Promise.all(responses.map((response) => once(response.destroy(), 'close')));
  expect(() => room.take('ann', 300_000)).not.toThrow();
});
