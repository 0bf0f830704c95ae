/** Who may use the API: whoever has the token, in a header or in the cookie that the printed link sets. */
import { createHash, timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { setCookie } from 'hono/cookie';
import { parse } from 'hono/utils/cookie';

export type Headers = Partial<Record<'authorization' | 'cookie' | 'origin' | 'host', string>>;

export const DENIED = {
  code: 'unauthorized',
  error:
    'The token is missing or wrong. Open the link that Stepwatch printed, or send "Authorization: Bearer TOKEN".',
};

const COOKIE_DAYS = 365;

export function isAllowed(token: string, { authorization, cookie = '', origin, host }: Headers): boolean {
  if (authorization) return matches(token, /^Bearer +(.+)$/i.exec(authorization)?.[1]);
  // A browser also sends the cookie for a page on another port of this host.
  const isOwnPage = origin === undefined || URL.parse(origin)?.host === host;
  return isOwnPage && matches(token, parse(cookie)[cookieName(token)]);
}

export function requireToken(token: string): MiddlewareHandler {
  return async (c, next) =>
    isAllowed(token, c.req.header()) ? next() : c.json(DENIED, 401, { 'WWW-Authenticate': 'Bearer' });
}

/** Turns `?token=` into the cookie, and takes it out of the address bar. */
export function acceptLink(token: string): MiddlewareHandler {
  return async (c, next) => {
    const url = new URL(c.req.url);
    if (!matches(token, url.searchParams.get('token') ?? undefined)) return next();
    setCookie(c, cookieName(token), token, {
      httpOnly: true,
      sameSite: 'Strict',
      maxAge: COOKIE_DAYS * 86_400,
    });
    url.searchParams.delete('token');
    return c.redirect(url.pathname.replace(/^\/+/, '/') + url.search);
  };
}

/** Cookies know no ports, so two monitors on one host need two names. */
function cookieName(token: string): string {
  return `stepwatch-${digest(token).toString('hex', 0, 4)}`;
}

function matches(token: string, offered: string | undefined): boolean {
  return offered !== undefined && timingSafeEqual(digest(token), digest(offered));
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
