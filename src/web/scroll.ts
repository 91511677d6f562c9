// A page that is come back to is scrolled to where it was left, once it has loaded that far.
import { keep, recall, setVisit } from './kept.js';

const GIVE_UP_AFTER_MS = 5000;

const placeAt = (hash: string): string => `place ${hash}`;

let isReturn = false;
let returns = 0;

/** Each entry of the history is marked, so one that has a mark was reached by Back, Forward or a reload. */
function arrive(): void {
  isReturn = history.state !== null;
  returns += Number(isReturn);
  if (!isReturn) history.replaceState(Math.random(), '');
  setVisit(history.state);
}

export function rememberPlaces(): void {
  history.scrollRestoration = 'manual';
  arrive();
  addEventListener('hashchange', ({ oldURL }) => {
    if (!oldURL) return;
    keep(placeAt(new URL(oldURL).hash), scrollY);
    arrive();
  });
  addEventListener('pagehide', () => keep(placeAt(location.hash), scrollY));
}

export const countReturns = (): number => returns;

export const forgetPlace = (hash: string): void => keep(placeAt(hash), 0);

/** A list also keeps its place when a link leads back to it. Returns what stops the scrolling. */
export function returnToPlace(isList: boolean): () => void {
  const top = isReturn || isList ? recall(placeAt(location.hash), 0) : 0;
  const growth = new ResizeObserver(() => {
    scrollTo(0, top);
    if (scrollY >= top - 1) growth.disconnect();
  });
  growth.observe(document.body);
  setTimeout(() => growth.disconnect(), GIVE_UP_AFTER_MS);
  return () => growth.disconnect();
}
