// Starts the viewer of the API reference.
// @ts-expect-error The package has no types.
import startViewer from 'swagger-ui';
import { startAfreshOnReturn } from './revival.js';
import { followTheme } from './theme.js';

const REGIONS = { 'information-container': 'About', 'scheme-container': 'Server and key', models: 'Schemas' };

/** The viewer leaves menus and regions without names, examples out of the keyboard's reach, and gaps between headings. */
function mendControls(): void {
  for (const select of document.querySelectorAll('select:not([aria-label])')) {
    select.ariaLabel = select.closest<HTMLElement>('[data-param-name]')?.dataset.paramName ?? (select.id || 'Example');
  }
  for (const example of document.querySelectorAll<HTMLElement>('pre.microlight:not([tabindex])')) example.tabIndex = 0;
  for (const [name, ariaLabel] of Object.entries(REGIONS))
    Object.assign(document.querySelector(`.${name}:not([role])`) ?? {}, { role: 'region', ariaLabel });
  for (const heading of document.querySelectorAll('h3:not([aria-level])')) heading.ariaLevel = '2';
  for (const heading of document.querySelectorAll(':is(h4, h5):not([aria-level])')) heading.ariaLevel = '3';
}

/** The examples call the key that they have made by this. */
const NEW_KEY = 'the-new-key';
let newKeyId = NEW_KEY;

followTheme();
startAfreshOnReturn();
new MutationObserver(mendControls).observe(document.body, { childList: true, subtree: true });
startViewer({
  url: 'openapi.yaml',
  dom_id: '#reference',
  deepLinking: true,
  // The document names the public URL, but the page may call only the address at which it was opened.
  responseInterceptor(response: { url: string; text: string; status: number }) {
    if (response.status === 201 && response.url.endsWith('/keys')) newKeyId = JSON.parse(response.text).id;
    const here = new URL('.', location.href).href.slice(0, -1);
    if (response.url === `${here}/openapi.yaml`)
      response.text = response.text.replace(/^servers:\n.*/m, `servers:\n  - url: ${here}`);
    return response;
  },
  requestInterceptor: (request: { url: string }) =>
    Object.assign(request, { url: request.url.replace(NEW_KEY, newKeyId) }),
  docExpansion: 'list',
  defaultModelsExpandDepth: 0,
  // Its colours have too little contrast.
  syntaxHighlight: false,
  // Its own is a link inside a button, which a screen reader cannot present.
  plugins: [() => ({ components: { DeepLink: ({ text }: { text: unknown }) => text } })],
  // Or it would send the document's address to its makers' validator.
  validatorUrl: null,
});
