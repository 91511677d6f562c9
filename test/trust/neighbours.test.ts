import { expect, test } from 'vitest';
import { outlineOf } from '../../src/domain/catalogue/content.js';
import { cautionsAbout, sourceDigestsOf } from '../../src/domain/trust/neighbours.js';

test("a held remote is known again behind a variable's default", () => {
  const outlineWith = (remote) => outlineOf({ server: { remotes: [{ type: 'streamable-http', ...remote }] } });
  const [held] = sourceDigestsOf([outlineWith({ url: 'https://held.example/mcp' })]);
  const neighbours = { similarNames: [], written: [], holders: new Map([[held, ['com.example/held']]]) };
  const cautionsAt = (host) =>
    cautionsAbout(
      { state: { name: 'com.example/new' }, versions: [] },
      outlineWith({ url: 'https://{host}/mcp', variables: { host: { default: host } } }),
      neighbours,
    );
  expect([cautionsAt('held.example'), cautionsAt('other.example')]).toEqual([[expect.stringContaining('on hold')], []]);
});
