import type { ComponentChildren, JSX } from 'preact';
import { href } from '../route.js';
import { forgetPlaces } from '../scroll.js';
import { switchTheme } from '../theme.js';

export interface NavItem {
  label: string;
  path: string[];
  current: boolean;
}

const Nav = ({
  label,
  items,
  children,
}: {
  label: string;
  items: NavItem[];
  children?: ComponentChildren;
}): JSX.Element => (
  <nav aria-label={label}>
    {items.map(({ label, path, current }) => (
      <a key={label} href={href(path)} aria-current={current ? 'page' : undefined} onClick={forgetPlaces}>
        {label}
      </a>
    ))}
    {children}
  </nav>
);

export const focusMain = (): void => document.querySelector('main')?.focus({ preventScroll: true });

interface ShellProps {
  items?: NavItem[];
  account?: ComponentChildren;
  children: ComponentChildren;
}

export const Shell = ({ items = [], account, children }: ShellProps): JSX.Element => (
  <>
    <header class="top">
      <button type="button" class="skip" onClick={focusMain}>
        Skip to the content
      </button>
      <a class="brand" href="#/">
        <img src="assets/icon.svg" alt="" width="22" height="22" />
        Lookout
      </a>
      <Nav label="Main" items={items}>
        <a href="docs">API</a>
      </Nav>
      <div class="account">
        {account}
        <button type="button" class="quiet" aria-label="Switch between light and dark" onClick={switchTheme}>
          <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
            <circle cx="8" cy="8" r="6.5" fill="none" stroke="currentColor" stroke-width="1.5" />
            <path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" />
          </svg>
        </button>
      </div>
    </header>
    <main tabIndex={-1}>{children}</main>
  </>
);
