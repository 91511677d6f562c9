// A load balancer keeps a session at one backend by a cookie, so a connection sends back those that it was given.
import { parseCookie } from 'undici';
import type { Send } from './send.js';

/** By name. A connection talks to one origin, and its cookies go when it does. */
export type Cookies = Map<string, string>;

const MOST_COOKIES = 20;
const LONGEST_COOKIE = 4096;

function keep(cookies: Cookies, line: string): void {
  const cookie = line.length <= LONGEST_COOKIE && parseCookie(line);
  if (!cookie || !/^[!-~]+$/.test(cookie.name) || /[^ -~]/.test(cookie.value)) return;
  const { name, value, maxAge, expires } = cookie;
  const hasEnded = maxAge === undefined ? expires !== undefined && Number(expires) <= Date.now() : maxAge <= 0;
  if (hasEnded) cookies.delete(name);
  else if (cookies.has(name) || cookies.size < MOST_COOKIES) cookies.set(name, value);
}

export function withCookies(send: Send, cookies: Cookies, onKept?: (value: string) => void): Send {
  return async (url, request) => {
    const cookie = cookies.size > 0 && [...cookies].map((pair) => pair.join('=')).join('; ');
    const answer = await send(url, cookie ? { ...request, headers: { cookie, ...request.headers } } : request);
    const lines = answer.headers['set-cookie'];
    for (const line of lines ? [lines].flat() : []) keep(cookies, line);
    if (onKept) for (const value of cookies.values()) onKept(value);
    return answer;
  };
}
