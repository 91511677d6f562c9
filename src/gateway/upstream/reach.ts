// Which of a server's URIs a caller may read.
import { hash } from 'node:crypto';
import type { Offer } from '../../offers/forms.js';
import {
  closeness,
  patternOf,
  plainTemplate,
  plainUri,
  type UriPattern,
  withoutQuery,
} from '../../offers/uri-templates.js';
import type { Approval, ApprovedList } from './approved-list.js';

/** Comparing a longer one with withheld templates would cost too much. */
const LONGEST_COMPARED = 4096;

const asItIs = (text: string): string => text;
const sha256 = (text: string): string => hash('sha256', text);

/** How closely the closest of the templates describes a plain URI, or -1. */
export function closestOf(templates: Iterable<Offer>): (uri: string) => number {
  const patterns = [...templates].map(({ uriTemplate }) => patternOf(String(uriTemplate), asItIs));
  return (uri) => patterns.reduce((most, pattern) => Math.max(most, closeness(pattern, uri, asItIs)), -1);
}

/** A server that parses a URI may go by its host's name and its path alone, and for a file by its path. */
function parsedForms(uri: string): string[] {
  if (!URL.canParse(uri)) return uri.startsWith('/') ? [`file://${uri}`] : [];
  const { href, protocol, hostname, pathname } = new URL(uri);
  if (!hostname) return [href];
  return [href, `${protocol}//${protocol === 'file:' ? '' : hostname.replace(/\.$/, '')}${pathname}`];
}

/** A server may drop a URI's query and fragment, before or after it decodes the rest, and a last slash. */
function spellingsOf(uri: string): string[] {
  const forms = [uri.trim(), ...parsedForms(uri)];
  const given = [...new Set([...forms, ...forms.map(withoutQuery)])].map(plainUri);
  return [...new Set([...given, ...given.map(withoutQuery)].flatMap((text) => [text, text.replace(/\/$/, '')]))];
}

/**
 * A URI is out of reach where a withheld template describes it, unless an approved template that is a narrower case of
 * that one does too. That holds for a blocked template whether or not the server still lists it. Where any part of a
 * server is out of reach, so is a URI with `..`, which could lead there.
 */
export function reachOf({ source, exposes }: Approval, { offers, withheld }: ApprovedList): (uri: string) => boolean {
  const blocked = source.withheldUriPatterns ?? [];
  const isExposed = (uri: string): boolean => exposes?.('resources', { name: '', uri }) ?? true;
  if (withheld.length === 0 && blocked.length === 0 && isExposed('\0')) return () => true;
  const approved = [...offers.values()].map(({ uriTemplate }) => String(uriTemplate));
  const unapproved = withheld.map(({ uriTemplate }) => patternOf(String(uriTemplate), asItIs));
  function withholds(pattern: UriPattern, uri: string, digest: typeof sha256): boolean {
    const fit = closeness(pattern, uri, digest);
    const isException = (template: string): boolean =>
      closeness(patternOf(template, asItIs), uri, asItIs) > fit &&
      closeness(pattern, plainTemplate(template), digest) >= 0;
    return fit >= 0 && !approved.some(isException);
  }
  const isWithheld = (uri: string): boolean =>
    /(?:^|\/)\.\.(?:\/|$)/.test(uri) ||
    unapproved.some((pattern) => withholds(pattern, uri, asItIs)) ||
    blocked.some((pattern) => withholds(pattern, uri, sha256));
  return (uri) => uri.length <= LONGEST_COMPARED && isExposed(uri) && !spellingsOf(uri).some(isWithheld);
}
