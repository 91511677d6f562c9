/** A page that Back brings out of the browser's memory still holds its old sign-in, so it starts again. */
export const startAfreshOnReturn = (): void =>
  addEventListener('pageshow', ({ persisted }) => {
    if (!persisted) return;
    document.body.replaceChildren();
    location.reload();
  });
