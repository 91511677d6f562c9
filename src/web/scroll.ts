// A list that is come back to is scrolled to where it was left, once it has loaded that far.
const GIVE_UP_AFTER_MS = 5000;
const places = new Map<string, number>();

export function rememberPlaces(): void {
  history.scrollRestoration = 'manual';
  addEventListener('hashchange', ({ oldURL }) => oldURL && places.set(new URL(oldURL).hash || '#/', scrollY));
}

export const forgetPlaces = (): void => places.clear();

/** Returns what stops it. */
export function returnToPlace(isList: boolean): () => void {
  const top = (isList && places.get(location.hash || '#/')) || 0;
  const growth = new ResizeObserver(() => {
    scrollTo(0, top);
    if (scrollY >= top - 1) growth.disconnect();
  });
  growth.observe(document.body);
  setTimeout(() => growth.disconnect(), GIVE_UP_AFTER_MS);
  return () => growth.disconnect();
}
