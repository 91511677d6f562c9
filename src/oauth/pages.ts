// The pages that a person sees during a sign-in. They run no script, and take their style from the console.
import escapeHtml from 'escape-html';
import type { Schemas } from '../generated/api.js';
import type { ConsentRequest } from '../registry/identity/consents.js';
import { isLoopback } from './clients.js';

class Html {
  constructor(readonly text: string) {}
}

type Part = string | Html | Html[] | false | undefined;

const textOf = (part: Part): string =>
  Array.isArray(part) ? part.map(textOf).join('') : part instanceof Html ? part.text : escapeHtml(part || '');

const html = (strings: TemplateStringsArray, ...parts: Part[]): Html =>
  new Html(String.raw({ raw: strings }, ...parts.map(textOf)));

const PERMISSIONS: Record<Schemas['Permission'], string> = {
  mcp: 'Find the servers that you may see, and call the tools that you may use, with your connected accounts',
  read: 'Read all that you may read in the registry',
  write: 'Change all that you may change in the registry, and make keys that act as you',
};

const page = (publicUrl: string, title: string, content: Html): string =>
  html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · Lookout</title>
<link rel="icon" href="${publicUrl}/assets/icon.svg">
<link rel="stylesheet" href="${publicUrl}/assets/console.css">
</head>
<body><main><div class="panel sign-in"><h1>${title}</h1>${content}</div></main></body>
</html>`.text;

export const messagePage = (publicUrl: string, title: string, message: string): string =>
  page(publicUrl, title, html`<p>${message}</p>`);

function destinationOf(redirect: string | undefined): Html {
  if (redirect === undefined) return html`the device that shows the code`;
  const url = new URL(redirect);
  const place = isLoopback(url)
    ? 'a program on this computer'
    : url.protocol === 'https:'
      ? url.host
      : 'an app on this computer';
  return html`<strong>${place}</strong>, at <code>${redirect}</code>`;
}

export interface ConsentView {
  request: ConsentRequest;
  /** As it was asked for, with its port. */
  redirect?: string;
  audiences: string[];
  /** Absent where the sign-in at the provider comes next. */
  personName?: string;
  action: string;
}

export function consentPage(
  publicUrl: string,
  { request, redirect, audiences, personName, action }: ConsentView,
): string {
  const { clientId, clientName, permissions } = request;
  // Anyone can begin a device's sign-in under any client's id, and then gets its tokens.
  const publisher = redirect && clientId.startsWith('https:') ? new URL(clientId).host : undefined;
  const isOnWeb = redirect?.startsWith('https:');
  return page(
    publicUrl,
    'Allow access?',
    html`<p><strong><bdi>${clientName}</bdi></strong> asks to act as ${personName ? html`<strong><bdi>${personName}</bdi></strong>` : 'you'}.
${publisher ? html`Its name comes from <strong>${publisher}</strong>.` : "Lookout cannot confirm the client's name."}</p>
<p>It will be able to:</p>
<ul>${permissions.map((permission) => html`<li>${PERMISSIONS[permission]}</li>`)}</ul>
<p>It asks now for ${audiences.map((audience) => html`<code>${audience}</code> `)}</p>
<p>The answer goes to ${destinationOf(redirect)}</p>
<div class="notice warn">Allow it only if you have just begun this sign-in yourself. ${!isOnWeb && 'Lookout cannot tell which program gets the answer.'}</div>
<div class="actions">
<form method="post" action="${action}/allow"><button type="submit" class="primary">Allow</button></form>
<form method="post" action="${action}/deny"><button type="submit">Deny</button></form>
</div>
<p class="muted small">${!personName && 'Next, you sign in with your company account.'} You can end its access at any time, in the console.</p>`,
  );
}

export const userCodePage = (publicUrl: string, action: string, csrfToken: string, problem?: string): string =>
  page(
    publicUrl,
    'Sign a device in',
    html`${problem ? html`<div class="notice bad" role="alert">${problem}</div>` : false}
<form class="stack tight" method="post" action="${action}">
<input type="hidden" name="xsrf" value="${csrfToken}">
<div class="field"><label for="code">The code that the device shows</label>
<input id="code" type="text" name="user_code" required autofocus autocomplete="off"></div>
<button type="submit" class="primary">Continue</button>
</form>`,
  );

/** `form` is the library's own, which it has escaped. */
export const confirmCodePage = (publicUrl: string, form: string, userCode: string): string =>
  page(
    publicUrl,
    'Is this your device?',
    html`<p>Go on only if a device that you are using shows <code>${userCode}</code>. If somebody sent you this code or link, they would act as you.</p>
${new Html(form)}
<div class="actions">
<button type="submit" class="primary" form="op.deviceConfirmForm">Continue</button>
<button type="submit" form="op.deviceConfirmForm" name="abort" value="yes">Cancel</button>
</div>`,
  );
