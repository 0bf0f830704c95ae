/** The HTTP routes. Their types are left to inference, because the typed client is made from them. */
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono, type MiddlewareHandler } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { Logger } from 'pino';
import { z } from 'zod';
import type { Monitor } from '../monitor/monitor.ts';
import { CONSOLE_FOLDER } from '../package.ts';
import { Problem, type ProblemCode } from '../problem.ts';
import { acceptLink, requireToken } from './access.ts';
import { auditRoutes } from './audit-routes.ts';
import { batchRoutes } from './batch-routes.ts';
import { compareRoutes } from './compare-routes.ts';
import { deviceRoutes } from './device-routes.ts';
import { explorationRoutes } from './exploration-routes.ts';
import { graphRoutes } from './graph-routes.ts';
import { importRoutes } from './import-routes.ts';
import { query } from './input.ts';
import { judgeRoutes } from './judge-routes.ts';
import { pictureRoutes } from './picture-routes.ts';
import { recordingRoutes } from './recording-routes.ts';
import { runRoutes } from './run-routes.ts';

export type Api = ReturnType<typeof apiRoutes>;

const STATUS: Record<ProblemCode, ContentfulStatusCode> = {
  usage: 400,
  invalid: 400,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  unavailable: 503,
};

const eventQuery = z.object({
  run: z.string().optional(),
  serial: z.string().optional(),
  after: z.coerce.number().int().min(0).optional(),
  limit: z.coerce.number().int().min(1).max(5000).default(1000),
  order: z.enum(['oldest', 'newest']).optional(),
});

const PAGE_POLICY = {
  defaultSrc: ["'self'"],
  imgSrc: ["'self'", 'data:', 'blob:'],
  mediaSrc: ["'self'", 'blob:'],
  styleSrc: ["'self'", "'unsafe-inline'"],
  frameAncestors: ["'none'"],
};

function apiRoutes(monitor: Monitor) {
  return new Hono()
    .get('/status', (c) => c.json(monitor.status))
    .get('/events', query(eventQuery), (c) =>
      c.json({ events: monitor.store.events.read(c.req.valid('query')) }),
    )
    .route('/devices', deviceRoutes(monitor))
    .route('/runs', runRoutes(monitor))
    .route('/runs', recordingRoutes(monitor))
    .route('/', judgeRoutes(monitor))
    .route('/audits', auditRoutes(monitor))
    .route('/graphs', graphRoutes(monitor))
    .route('/explorations', explorationRoutes(monitor))
    .route('/batches', batchRoutes(monitor))
    .route('/compare', compareRoutes(monitor))
    .route('/imports', importRoutes(monitor))
    .route('/pictures', pictureRoutes(monitor.store.pictures));
}

export function createApp(monitor: Monitor, token: string, log: Logger): Hono {
  const app = new Hono();
  app.use(
    secureHeaders({
      contentSecurityPolicy: PAGE_POLICY,
      strictTransportSecurity: false,
      crossOriginOpenerPolicy: false,
      originAgentCluster: false,
    }),
  );
  app.use('/api/*', requireToken(token));
  app.route('/api', apiRoutes(monitor));
  app.all('/api/*', (c) => {
    throw new Problem('not_found', `There is no route ${c.req.method} ${c.req.path}`);
  });
  app.get('/ws', requireToken(token), (c) => c.json({ code: 'usage', error: 'This is a WebSocket.' }, 426));

  // The console's files hold no data, so they need no token. Any other path is one of its pages.
  app.get('/assets/*', serveStatic({ root: CONSOLE_FOLDER }), (c) => c.notFound());
  app.get('*', acceptLink(token), noCache, serveStatic({ root: CONSOLE_FOLDER, path: 'index.html' }));

  app.onError((error, c) => {
    if (error instanceof Problem)
      return c.json({ code: error.code, error: error.message }, STATUS[error.code]);
    log.error(error, `${c.req.method} ${c.req.path} failed`);
    return c.json({ code: 'internal', error: `Stepwatch failed: ${error.message}` }, 500);
  });
  return app;
}

/** The page names the files of one build, which an upgrade replaces. */
const noCache: MiddlewareHandler = (c, next) => {
  c.header('Cache-Control', 'no-cache');
  return next();
};
