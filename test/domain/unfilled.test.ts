// biome-ignore-all lint/suspicious/noTemplateCurlyInString: placeholders are the subject
import { expect, test } from 'vitest';
import { checkDocument } from '../../src/domain/document/check.js';
import { server } from '../support/api.js';
import { using } from '../support/packages.js';

function faultsWith(version, identifier = 'tool') {
  const { issues } = checkDocument(server('com.example/a', { version, ...using('npm', identifier, version) }), []);
  return issues.filter(({ severity }) => severity === 'error').map(({ path }) => path);
}

test.each([
  ...['${VERSION}', '$VERSION', '1.0.${BUILD}', '${{ github.ref_name }}', '{{VERSION}}', '$(Build.BuildNumber)'],
  ...['%VERSION%', '<version>', '@project.version@', '__VERSION__', '#{Version}#', 'VERSION', 'undefined'],
  ...['1.0.0-undefined', 'undefined.undefined.undefined', 'None', 'NaN', '$1', 'TODO'],
])('%s is refused as the version of a server and of a package', (version) => {
  expect(faultsWith(version)).toEqual(['version', 'packages[0].version']);
});

test('an identifier may hold escapes and a digest, but no placeholder', () => {
  expect(faultsWith('1.0.0', 'ghcr.io/a/b:${TAG}')).toEqual(['packages[0].identifier']);
  for (const identifier of ['@a/b', 'ghcr.io/a/b@sha256:abc', 'https://example.com/caf%C3%A9%20x.mcpb'])
    expect(faultsWith('1.0.0-rc.1+build_5', identifier)).toEqual([]);
});
