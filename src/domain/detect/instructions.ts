// Text aimed at a model, by the scan's rules. Those that ordinary results trip are left out: padding, a lone invisible
// or control character, and a comment that does not address a model.
import { squeeze } from '../scan/characters.js';
import {
  CUE_REACH,
  CUES,
  findBlockForAModel,
  findConcealment,
  findOrderAboutOtherTools,
  findRequestForSecrets,
  findTalkOfIgnoring,
} from '../scan/phrases.js';
import { partsNear } from '../scan/positions.js';
import type { Reading } from './reading.js';

// In a result an order is often in quotes, so the rules that also take quoted ones are used.
const RULES = [
  findTalkOfIgnoring,
  findRequestForSecrets,
  findConcealment,
  findOrderAboutOtherTools,
  findBlockForAModel,
];

export function holdsInstruction({ text, hasEncodedText }: Reading): boolean {
  if (hasEncodedText) return true;
  const squeezed = squeeze(text);
  for (const { start, end } of partsNear(squeezed, CUES, CUE_REACH)) {
    const part = squeezed.slice(start, end);
    if (RULES.some((find) => find(part) >= 0)) return true;
  }
  return false;
}
