// Headless Chromium. A test fails on a console error, a dialog, a request to another host or an axe finding.
import axe from 'axe-core/axe.min.js';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished } from 'vitest';
import { chromiumPath as executablePath } from './services.js';

const args = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  '--disable-gpu',
  // The headless shell revives no page on Back without this.
  '--enable-bfcache',
];

let browser = null;

export function inBrowser(title, suite) {
  if (!executablePath) console.warn(`Chromium is not installed: the tests of ${title} are skipped.`);
  describe.skipIf(!executablePath)(title, () => {
    beforeAll(async () => {
      browser = await chromium.launch({ executablePath, args, ignoreDefaultArgs: ['--disable-back-forward-cache'] });
    });
    afterAll(() => browser?.close());
    suite();
  });
}

/** Waits until nothing on the page is loading. */
export const settled = (page) => page.waitForFunction(() => !document.querySelector('.skeleton, [aria-busy="true"]'));

/** Checks the page as it is now, in light and in dark. */
export async function expectAccessible(page) {
  await settled(page);
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  // Only colours differ between the two.
  for (const [colorScheme, runOnly] of [['dark', ['color-contrast', 'link-in-text-block']], ['light']]) {
    await page.emulateMedia({ colorScheme });
    await page.waitForFunction(
      (isDark) =>
        document.documentElement.dataset.theme || document.documentElement.classList.contains('dark-mode') === isDark,
      colorScheme === 'dark',
    );
    const findings = await page.evaluate(async (runOnly) => {
      await new Promise(requestAnimationFrame);
      // A skeleton may have come since the page settled, and its animation has no end.
      for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
      const { violations } = await window.axe.run({ runOnly, preload: false, resultTypes: ['violations'] });
      return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    }, runOnly);
    expect(findings, `${page.url()} in ${colorScheme}`).toEqual([]);
  }
}

/**
 * A new tab that lasts for the running test. `key` signs in first, `origins` are those it may reach besides the URL's,
 * and `refusals` are the HTTP statuses that the test provokes, which Chromium logs as errors.
 */
export async function openPage(url, { key, origins = [], refusals = [], width = 1280 } = {}) {
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  const [faults, requests] = [[], []];
  const allowed = [new URL(url).origin, ...origins];
  await page.route(
    ({ origin }) => !allowed.includes(origin),
    (route) => {
      faults.push(`Request to ${route.request().url()}`);
      return route.abort();
    },
  );
  page.on('request', (request) => request.resourceType() === 'fetch' && requests.push(request.url()));
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('console', (message) => {
    const status = /^Failed to load resource: .* status of (\d+)/.exec(message.text())?.[1];
    if (message.type() === 'error' && !refusals.includes(Number(status))) faults.push(message.text());
  });
  page.on('dialog', (dialog) => {
    if (dialog.type() !== 'confirm') faults.push(`Dialog: ${dialog.message()}`);
    return dialog.accept();
  });
  onTestFinished(async () => {
    try {
      expect(faults).toEqual([]);
      await expectAccessible(page);
    } finally {
      await page.close();
    }
  });

  await page.goto(url);
  const tab = {
    page,
    /** What its scripts have fetched. */
    requests,
    button: (name) => page.getByRole('button', { name, exact: true }),
    link: (name) => page.getByRole('link', { name, exact: true }),
    field: (label) => page.getByLabel(label, { exact: true }),
    heading: (name) => page.getByRole('heading', { name, exact: true }),
    shows: (text) => page.getByText(text).first().waitFor(),
    texts: (selector) => page.locator(selector).allTextContents(),
    /** Presses Tab until the control has the focus, and then the keys. */
    async reach(control, ...keys) {
      await control.waitFor();
      for (let presses = 0; !(await control.evaluate((one) => one === document.activeElement)); presses++) {
        if (presses > 100) throw new Error(`Tab does not reach ${control}`);
        await page.keyboard.press('Tab');
      }
      for (const key of keys) await page.keyboard.press(key);
    },
    async signIn(key) {
      await page.getByLabel('paste a key').fill(key);
      await page.keyboard.press('Enter');
      await tab.button('Sign out').waitFor();
    },
  };
  if (key) await tab.signIn(key);
  return tab;
}
