import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { timingSafeEqual } from 'hono/utils/buffer';
import { RequestError } from './errors.ts';

const MAX_REQUEST_BYTES = 2 * 2 ** 20;
const LOOPBACK = ['127.0.0.1', 'localhost'];
const [NONE, SELF] = [["'none'"], ["'self'"]];

export const strictHeaders = secureHeaders({
  // HSTS would apply to everything else on the team's domain too.
  strictTransportSecurity: false,
  xFrameOptions: 'DENY',
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    requireTrustedTypesFor: ["'script'"],
  },
});

/** Checks `Host` against DNS rebinding, and `Origin` against cross-site requests. */
export function ownSiteOnly(url: URL): MiddlewareHandler {
  const names = LOOPBACK.includes(url.hostname) ? LOOPBACK : [url.hostname];
  const hosts = names.map((name) => (url.port ? `${name}:${url.port}` : name));
  return ({ req }, next) => {
    const host = (req.header('host') ?? new URL(req.url).host).toLowerCase();
    if (!hosts.includes(host)) throw new RequestError(403, 'WRONG_HOST', `This console answers only at ${url.host}.`);
    const origin = req.header('origin');
    if (origin !== undefined && origin !== `${url.protocol}//${host}`) {
      throw new RequestError(403, 'WRONG_ORIGIN', 'This console takes requests only from its own page.');
    }
    return next();
  };
}

/** The token travels in a header: a cookie would also go to every other port of the host. */
export function ownPageOnly(token: string | false): MiddlewareHandler {
  return async ({ req }, next) => {
    if (token !== false && !(await timingSafeEqual(token, req.header('redeliver-token') ?? ''))) {
      throw new RequestError(401, 'WRONG_TOKEN', 'Open the link that the console printed when it started.');
    }
    if (!['same-origin', 'none'].includes(req.header('sec-fetch-site') ?? 'none')) {
      throw new RequestError(403, 'WRONG_ORIGIN', 'This console takes requests only from its own page.');
    }
    // A form cannot send this content type, and a script of another origin needs a CORS preflight for it.
    if (req.method === 'POST' && req.header('content-type')?.split(';')[0] !== 'application/json') {
      throw new RequestError(415, 'NOT_JSON', 'Send the request as application/json.');
    }
    await next();
  };
}

export const smallRequestsOnly = bodyLimit({
  maxSize: MAX_REQUEST_BYTES,
  onError(context) {
    // The rest of the body is never read, so the connection cannot carry another request.
    context.header('connection', 'close');
    throw new RequestError(413, 'TOO_LARGE', 'A request may be 2 MiB at most.');
  },
});
