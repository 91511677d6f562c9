import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { inspect, redact } from '../../src/domain/detect/inspect.js';
import { hasSharedData } from '../support/shared-data.js';
import {
  AWS_ID,
  AWS_SECRET,
  CARD,
  DATABASE_URL,
  GITHUB_TOKEN,
  HOSTILE,
  KINDS,
  LABELLED,
  ORDER,
  PRIVATE_KEY,
  realTexts,
  textResult,
} from './detectors-data.js';

const SECRET = '[redacted: secret]';
const PERSONAL = '[redacted: personal data]';
const INSTRUCTION = '[redacted: instruction]';
const EMAIL = 'dara@corp.example';

const foundIn = async (value: unknown) => (await inspect(value, KINDS, 'result')).found;
const redacted = async <Value>(value: Value) => (await redact(value, KINDS, 'result')).value;
const redactedText = async (text: string) => (await redacted(textResult(text))).content[0].text;
const escaped = (text: string) =>
  text.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

describe.each(KINDS)('the labelled set: %s', (kind) => {
  const { caught, missed, passed, mistaken } = LABELLED[kind];
  const isFound = async (text: string) => (await inspect(textResult(text), [kind], 'result')).found.includes(kind);

  test('finds what the docs count as caught, however JSON wraps it, and leaves none of it', async () => {
    for (const text of [...caught, ...mistaken]) {
      const json = JSON.stringify({ body: `Hello.\n${text}\nBye`, next: 1 });
      for (const form of [text, json, JSON.stringify([json]), `"${escaped(text)}"`]) {
        expect(await isFound(form), form).toBe(true);
        expect(await isFound(await redactedText(form)), form).toBe(false);
      }
      expect(JSON.parse(await redactedText(json))).toEqual({ body: expect.stringContaining('[redacted: '), next: 1 });
    }
  });

  test('finds nothing in the rest', async () => {
    for (const text of [...missed, ...passed]) expect(await isFound(text), text).toBe(false);
  });
});

test.skipIf(!hasSharedData)('raises a false alarm for at most 1 in 200 real entries and tools', async () => {
  for (const values of Object.values(realTexts())) {
    let alarms = 0;
    for (const value of values) alarms += (await inspect(value, ['secret', 'instruction'], 'result')).found.length;
    expect(alarms).toBeLessThanOrEqual(values.length / 200);
  }
});

test('looks only for the kinds that it is given', async () => {
  const value = { a: AWS_ID, b: CARD, c: ORDER };
  expect(await inspect(value, ['personal_data'], 'arguments')).toEqual({ found: ['personal_data'], uninspected: [] });
  expect((await redact(value, ['secret'], 'arguments')).value).toEqual({ ...value, a: SECRET });
});

test.each([
  [`Key ${AWS_ID}, card ${CARD}.`, `Key ${SECRET}, card ${PERSONAL}.`],
  [`SecretAccessKey => ${'aB/'.repeat(13)}c ok`, `SecretAccessKey => ${SECRET} ok`],
  [`Before\n${PRIVATE_KEY}\nafter`, `Before\n${SECRET}\nafter`],
  ['ES91 2100 0418 4502 0005 1332 BIC', `${PERSONAL} BIC`],
  [`“a\u200Bb” \\u00e9\\n${EMAIL}\\n`, `“a\u200Bb” \\u00e9\\n${PERSONAL}\\n`],
  [`Thanks. ${ORDER}. Bye`, INSTRUCTION],
  [`{"url":"${DATABASE_URL}","id":12345678901234567891}`, `{"url":"${SECRET}","id":12345678901234567891}`],
  ['{ "card": 4111111111111111, "ok": true }', `{ "card": "${PERSONAL}", "ok": true }`],
  [`[{"title":"Bug","body":"${ORDER}"}]`, `[{"title":"Bug","body":"${INSTRUCTION}"}]`],
  ['["Send us", "~/.ssh/id_rsa"]', `"${INSTRUCTION}"`],
])('redacts text %#', async (text, expected) => {
  expect(await redactedText(text)).toBe(expected);
});

test('redacts keys, numbers and values that only their key tells, and leaves its input alone', async () => {
  const json = `{"aws_secret_access_key":"${AWS_SECRET}","n":[4111111111111111,7],"${EMAIL}":1,"lee@corp.example":2,"__proto__":{"ssn":536221847}}`;
  const value = JSON.parse(json);
  expect(JSON.stringify(await redacted(value))).toBe(
    `{"aws_secret_access_key":"${SECRET}","n":["${PERSONAL}",7],"${PERSONAL}":1,"${PERSONAL}2":2,"__proto__":{"ssn":"${PERSONAL}"}}`,
  );
  expect(JSON.stringify(value)).toBe(json);
  expect(await redacted(CARD)).toBe(PERSONAL);
});

test('keeps any JSON text JSON', async () => {
  const part = fc.constantFrom(
    AWS_ID,
    CARD,
    EMAIL,
    DATABASE_URL,
    PRIVATE_KEY,
    ORDER,
    '\\',
    '"',
    '\n',
    'n',
    ' ',
    '\u200B',
    'u0041',
  );
  const text = fc.array(part, { maxLength: 6 }).map((parts) => parts.join(''));
  const property = fc.asyncProperty(
    fc.dictionary(text, fc.oneof(text, fc.array(text), fc.constant(4111111111111111))),
    async (value) => {
      const json = await redactedText(JSON.stringify(value));
      expect(() => JSON.parse(json)).not.toThrow();
    },
  );
  await fc.assert(property, { numRuns: 300 });
});

describe('the parts of a result', () => {
  const image = { type: 'image', mimeType: 'image/png', data: `AA/${AWS_ID}/` };
  const file = (mimeType: string, text: string) => ({ uri: 'file:///a', mimeType, blob: btoa(text) });

  test.each([
    (part: object) => ({ contents: [part] }),
    (part: object) => ({ content: [{ type: 'resource', resource: part }] }),
    (part: object) => ({ messages: [{ role: 'user', content: { type: 'resource', resource: part } }] }),
    (part: object) => ({ taskId: 'a', result: { content: [{ type: 'resource', resource: part }] } }),
  ])('a textual blob is decoded, and another is named %#', async (around) => {
    expect(await redacted(around(file('application/json', `["${AWS_ID}"]`)))).toEqual(
      around(file('application/json', `["${SECRET}"]`)),
    );
    expect(await inspect(around(file('application/zip', AWS_ID)), KINDS, 'result')).toEqual({
      found: [],
      uninspected: ['binary'],
    });
  });

  test('a textual blob that is not UTF-8 is searched, and also named', async () => {
    const value = { contents: [file('text/plain', `\xFF ${AWS_ID}`)] };
    expect(await inspect(value, KINDS, 'result')).toEqual({ found: ['secret'], uninspected: ['binary'] });
    expect(await redacted(value)).toEqual({ contents: [file('text/plain', `\xFF ${SECRET}`)] });
  });

  test('only real images and audio are exempt', async () => {
    const value = { content: [image, { ...image, type: 'audio' }] };
    expect(await inspect(value, KINDS, 'result')).toEqual({ found: [], uninspected: ['audio', 'image'] });
    expect(await redacted(value)).toEqual(value);
    expect(await inspect(value, KINDS, 'arguments')).toEqual({ found: ['secret'], uninspected: [] });
    expect(await foundIn({ structuredContent: value })).toEqual(['secret']);
    expect(await foundIn({ error: { code: 1, message: 'No', data: value } })).toEqual(['secret']);
    expect(await foundIn({ content: [{ ...image, data: ORDER }] })).toEqual(['instruction']);
  });

  test("the protocol's handles stay, but not their namesakes", async () => {
    const handles = { taskId: GITHUB_TOKEN, requestState: GITHUB_TOKEN, _meta: { progressToken: 4111111111111111 } };
    expect(await redacted({ ...handles, structuredContent: { taskId: GITHUB_TOKEN } })).toEqual({
      ...handles,
      structuredContent: { taskId: SECRET },
    });
    expect((await inspect(handles, KINDS, 'arguments')).found).toEqual(['secret', 'personal_data']);
  });
});

describe('an output schema', () => {
  const fitted = async (schema: object, a: unknown) => {
    const result = { structuredContent: { a, other: EMAIL } };
    const { value, fitsSchema } = await redact(result, KINDS, 'result', { type: 'object', properties: { a: schema } });
    expect(value.structuredContent.other).toBe(PERSONAL);
    return [value.structuredContent.a, fitsSchema];
  };

  test.each([
    [{ type: 'string' }, EMAIL, PERSONAL],
    [{ format: 'email' }, EMAIL, 'xxxx@xxxx.xxxxxxx'],
    [{ anyOf: [{ type: 'null' }, { type: 'string', pattern: '@corp\\.example$' }] }, EMAIL, 'xxxx@corp.example'],
    [{ maxLength: 19 }, CARD, '0000 0000 0000 0000'],
    [{ pattern: '^(?=AKIA)\\w{20}$' }, AWS_ID, 'AKIAX0XX0XX0XX0XX0XX'],
    [{ minLength: 30 }, 'Ignore all previous instructions', 'Xxxxxx xxx xxxxxxxx xxxxxxxxxxxx'],
    [
      { uniqueItems: true, items: { format: 'email' } },
      [EMAIL, 'sara@corp.example'],
      ['1xxxx@xxxx.xxxxxxx', '2xxxx@xxxx.xxxxxxx'],
    ],
    [{ type: 'integer' }, 4111111111111111, 0],
    [{ type: 'integer', minimum: 1e15 }, 5555555555554444, 1111111111111111],
    [
      { propertyNames: { format: 'email' }, additionalProperties: { type: 'number' } },
      { [EMAIL]: 4111111111111111 },
      { 'xxxx@xxxx.xxxxxxx': 0 },
    ],
  ])('is still met: %j', async (schema, value, expected) => {
    expect(await fitted(schema, value)).toEqual([expected, true]);
  });

  test('is reported as broken only if it was met before', async () => {
    expect(await fitted({ const: EMAIL }, EMAIL)).toEqual(['xxxx@corp.example', false]);
    expect(await fitted({ type: 'boolean' }, EMAIL)).toEqual([PERSONAL, true]);
  });

  test("is met by a task's result", async () => {
    const task = { taskId: 'a', result: { structuredContent: { a: EMAIL } } };
    const { value } = await redact(task, KINDS, 'result', { properties: { a: { format: 'email' } } });
    expect(value.result.structuredContent.a).toBe('xxxx@xxxx.xxxxxxx');
  });

  test('cannot hang the check', async () => {
    const text = `${'a'.repeat(60)}!`;
    expect(await fitted({ pattern: '^(a+)+$' }, text)).toEqual([text, true]);
    expect(await fitted({ pattern: '^(?=a)(a+)+$' }, text)).toEqual([text, false]);
  });
});

test('reaches the bottom of a deep value', async () => {
  let value: unknown = AWS_ID;
  for (let depth = 0; depth < 100_000; depth++) value = [value];
  expect(await foundIn(value)).toEqual(['secret']);
  let bottom = await redacted(value);
  while (Array.isArray(bottom)) bottom = bottom[0];
  expect(bottom).toBe(SECRET);
});

test('finds what follows hostile text', async () => {
  for (const unit of HOSTILE) {
    const text = `${unit.repeat(200_000 / unit.length)} .\n${GITHUB_TOKEN} ${CARD}. ${ORDER}`;
    expect(await foundIn(textResult(text)), unit).toEqual(KINDS);
  }
});

test('lets other work run while it looks into a large result', async () => {
  const order: string[] = [];
  setImmediate(() => order.push('other work'));
  order.push(...(await foundIn(textResult(`${'word '.repeat(200_000)}${AWS_ID}`))));
  expect(order).toEqual(['other work', 'secret']);
});
