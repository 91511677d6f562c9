import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { MenuGroup } from '../menu.js';
import { href } from '../route.js';
import { forgetPlace } from '../scroll.js';
import { switchTheme } from '../theme.js';

interface MenuProps {
  menu: MenuGroup[];
  /** The path of the item that the page belongs to. */
  current?: string;
}

/** On a narrow screen it is behind a button. */
function Menu({ menu, current }: MenuProps): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  function leaveFor(target: string): void {
    forgetPlace(target);
    setOpen(false);
  }
  return (
    <nav class="menu" aria-label="Main">
      <button type="button" class="narrow-only" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        Menu
      </button>
      <div class={isOpen ? '' : 'wide-only'}>
        {menu.map(({ title, items }) => (
          <div key={title}>
            <p id={`menu-${title}`}>{title}</p>
            <ul aria-labelledby={`menu-${title}`}>
              {items.map(({ label, path }) => (
                <li key={label}>
                  <a
                    href={href(path)}
                    aria-current={path.join('/') === current ? 'page' : undefined}
                    onClick={() => leaveFor(href(path))}
                  >
                    {label}
                  </a>
                </li>
              ))}
            </ul>
          </div>
        ))}
      </div>
    </nav>
  );
}

export const focusMain = (): void => document.querySelector('main')?.focus({ preventScroll: true });

interface ShellProps extends Partial<MenuProps> {
  account?: ComponentChildren;
  children: ComponentChildren;
}

export const Shell = ({ menu, current, account, children }: ShellProps): JSX.Element => (
  <>
    <header class="top">
      <button type="button" class="skip" onClick={focusMain}>
        Skip to the content
      </button>
      <a class="brand" href="./#">
        <img src="assets/icon.svg" alt="" width="22" height="22" />
        Lookout
      </a>
      <div class="account">
        <a class="button quiet" href="docs">
          API
        </a>
        {account}
        <button type="button" class="quiet" aria-label="Switch between light and dark" onClick={switchTheme}>
          <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
            <circle cx="8" cy="8" r="6.5" fill="none" stroke="currentColor" stroke-width="1.5" />
            <path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" />
          </svg>
        </button>
      </div>
    </header>
    {menu && <Menu menu={menu} current={current} />}
    <main tabIndex={-1}>{children}</main>
  </>
);
