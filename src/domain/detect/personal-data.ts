// Personal data that can be told by its form. Names, addresses and phone numbers cannot.
import validator from 'validator';
import { partsNear } from '../scan/positions.js';
import { type Form, type Span, spansOfForms, where } from './forms.js';

const compact = (text: string): string => text.replace(/[ \u00A0.-]/g, '');

/** Visa, Mastercard and Mir, American Express, Diners Club, JCB, Discover and UnionPay. */
const ISSUED =
  /^(?:4\d{15}(?:\d{3})?|(?:5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3(?:0[0-5]|[68]\d)\d{11}|35\d{14}|6(?:011|4[4-9]\d|5\d\d)\d{12}|62\d{14,17})$/;

const isCard = (text: string): boolean => ISSUED.test(compact(text)) && validator.isLuhnNumber(compact(text));

/** What follows a number that is written in groups can look like one more group. */
const inGroups =
  (isValid: (text: string) => boolean) =>
  (candidate: string): string => {
    let part = candidate;
    while (part && !isValid(part)) part = part.replace(/(?:^|[ \u00A0-])[^ \u00A0-]*$/, '');
    return part;
  };

const isSocialSecurityNumber = (text: string): boolean => /^(?!000|666|9)\d{3}(?!00)\d\d(?!0000)/.test(compact(text));

/** Digits that are no part of a word or of a fraction. */
const number = (form: string): RegExp => new RegExp(String.raw`\b(?:${form})(?<!\d\.\d{1,19})(?!\w|\.\d)`, 'g');

const FORMS: Form[] = [
  {
    pattern: number(
      String.raw`[2-6]\d{3}(?:\d{10,15}|(?:[ \u00A0-]\d{4}){3}(?:[ \u00A0-]\d{3})?|[ \u00A0-]\d{6}[ \u00A0-]\d{4,5})`,
    ),
    validPart: inGroups(isCard),
    overlaps: true,
  },
  {
    pattern: /\b[A-Z]{2}\d\d(?:[ \u00A0]?[A-Z\d]{4}){2,7}(?:[ \u00A0]?[A-Z\d]{1,3})?\b/gi,
    validPart: inGroups((text) => validator.isIBAN(text)),
    overlaps: true,
  },
  // United States. Without its dashes it is only a number, unless it is named.
  { pattern: /\b\d{3}-\d\d-\d{4}(?<!\d-.{11})(?!\w|-\d)/g, validPart: where(isSocialSecurityNumber) },
  {
    pattern: /(?:ssn|social.?security(?:.?n(?:umber|o))?)["':=# ]{1,6}(\d{3} ?\d\d ?\d{4})\b/gi,
    validPart: where(isSocialSecurityNumber),
  },
  // United Kingdom
  {
    pattern: /\b[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z](?:\d{6}| \d\d \d\d \d\d | \d{6} )[A-D]\b/g,
    validPart: where((text) => !/^(?:BG|GB|KN|NK|NT|TN|ZZ)/.test(text)),
  },
  // Spain
  { pattern: /\b[\dXYZ]\d{7}-?[A-Z]\b/g, validPart: where((text) => validator.isIdentityCard(compact(text), 'ES')) },
  // Italy
  {
    pattern: /\b[A-Z]{6}[\dL-V]{2}[A-EHLMPRST][\dL-V]{2}[A-Z][\dL-V]{3}[A-Z]\b/g,
    validPart: where((text) => validator.isTaxID(text, 'it-IT')),
  },
  // China
  { pattern: number(String.raw`\d{17}[\dXx]`), validPart: where((text) => validator.isIdentityCard(text, 'zh-CN')) },
  // Brazil
  { pattern: /\b\d{3}\.\d{3}\.\d{3}-\d\d\b/g, validPart: where((text) => validator.isTaxID(compact(text), 'pt-BR')) },
  // Finland
  {
    pattern: /\b[0-3]\d[01]\d{3}[A+-]\d{3}[\dA-Y]\b/g,
    validPart: where((text) => validator.isIdentityCard(text, 'FI')),
  },
];

/** Every form above has three digits together, or two pairs. What follows is taken along, to match less often. */
const DIGITS = /\d\d ?\d.{0,100}/g;
const REACH = 64;

/** It starts at the `@` and looks back, which is far quicker than trying every word. */
const EMAIL =
  /@(?<=([\w\u00C0-\u024F][\w\u00C0-\u024F.%+'-]{0,63})@)(?:[a-z\d\u00E0-\u024F-]{1,63}\.){1,8}[a-z]{2,24}(?![\w-]|\.[a-z\d])/gi;
const FILE_NAME = /\.(?:png|jpe?g|gif|svg|webp|avif|ico|[cm]?js|tsx?|css|json|ya?ml|html|tgz|gz|patch|service)$/i;
const USER_OF_URL = /:\/\/(?:[^\s/@"]*:)?$/;

function* findEmails(text: string): Generator<Span> {
  for (const { 0: domain, 1: local = '', index } of text.matchAll(EMAIL)) {
    const start = index - local.length;
    const isLogin = local === 'git' || USER_OF_URL.test(text.slice(Math.max(0, start - 70), start));
    if (!isLogin && !FILE_NAME.test(domain)) yield { start, end: index + domain.length };
  }
}

export function* findPersonalData(text: string): Generator<Span> {
  yield* findEmails(text);
  for (const part of partsNear(text, DIGITS, REACH)) {
    for (const { start, end } of spansOfForms(text.slice(part.start, part.end), FORMS)) {
      yield { start: part.start + start, end: part.start + end };
    }
  }
}
