import { Hono } from 'hono';
import { z } from 'zod';
import { settingsSchema } from '../../config/settings.ts';
import { actionSchema } from '../../stream/actions.ts';
import type { Shot } from '../../stream/signals.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { Problem } from '../problem.ts';
import { beginTrial, trialSchema } from '../suite/trial.ts';
import { json, query } from './input.ts';

const name = z.string().min(1).max(200);
const prose = z.string().max(20_000);

const listQuery = z.object({
  q: z.string().max(500).optional(),
  status: z.enum(['running', 'completed', 'stopped', 'interrupted']).optional(),
  only: z.enum(['loops', 'alarms', 'pinned']).optional(),
  cursor: z.coerce.number().int().optional(),
  limit: z.coerce.number().int().min(1).max(500).default(50),
});

const startBody = z
  .strictObject({
    serial: name.optional(),
    instruction: prose.nullish(),
    agent: name.nullish(),
    graph: name.optional(),
    task: name.optional(),
    batch: name.optional(),
    trial: trialSchema.optional(),
    condition: name.optional(),
    scenario: name.optional(),
    capabilities: z.array(name).max(50).optional(),
    reference: name.optional(),
    onLoop: settingsSchema.shape.onLoop.unwrap().optional(),
    redLines: settingsSchema.shape.redLines.unwrap().optional(),
  })
  .refine(({ graph, task }) => graph || !task, { path: ['task'], error: 'a task needs its "graph"' });

const stepBody = z
  .strictObject({
    thought: prose.optional(),
    action: actionSchema.optional(),
    before: name.optional(),
    after: name.optional(),
  })
  .refine(({ thought, action }) => thought || action, 'give a "thought", an "action" or both')
  .refine(({ action, before, after }) => action || !(before || after), 'pictures need their "action"');

const finishBody = z.strictObject({
  status: z.enum(['completed', 'stopped', 'interrupted']).default('completed'),
  success: z.boolean().optional(),
  answer: prose.optional(),
  cause: prose.optional(),
  /** Stops the phone too, so that a command which is still on its way begins no run of its own. */
  shut: z.boolean().default(false),
});

const learnBody = z.strictObject({
  graph: name.optional(),
  task: name.optional(),
  instruction: prose.optional(),
});

export function runRoutes(monitor: Monitor) {
  const { bench, graphs, store } = monitor;

  function shotOf(picture: string | undefined): Shot | undefined {
    if (picture === undefined) return undefined;
    if (store.pictures.has(picture)) return { picture };
    throw new Problem(
      'invalid',
      `There is no picture "${picture}"`,
      'Send it to POST /api/pictures, and give its id',
    );
  }

  return new Hono()
    .get('/', query(listQuery), (c) => c.json(store.runs.list(c.req.valid('query'))))
    .post('/', json(startBody), async (c) => {
      const { serial, graph, task, trial, batch, condition, scenario, capabilities, reference, ...rest } =
        c.req.valid('json');
      const tags = {
        batch,
        condition,
        scenario,
        capabilities,
        reference: shotOf(reference)?.picture ?? undefined,
      };
      const phone = bench.find(serial);
      const plan = { ...rest, tags, assignment: graph ? await graphs.assign(graph, task) : null };
      const run = await (trial ? beginTrial(monitor, phone, plan, trial) : phone.startRun(plan));
      return c.json(run.report, 201);
    })
    .get('/:id', (c) => c.json(monitor.report(c.req.param('id'))))
    .post('/:id/steps', json(stepBody), async (c) => {
      const id = c.req.param('id');
      const live = monitor.live(id);
      if (!live)
        throw new Problem('conflict', `Run ${id} is over (${(await monitor.settledReport(id)).cause})`);
      const { thought, action, before, after } = c.req.valid('json');
      const pictures = { before: shotOf(before), after: shotOf(after) };
      live.run.touch();
      if (thought) live.run.tell({ type: 'thought', text: thought });
      if (action && action.type !== 'complete') live.phone.mindStepLimit();
      if (action && monitor.live(id)) live.run.reportStep({ action, ...pictures });
      await live.phone.runs.awaitVerdict();
      return c.json({ gate: live.phone.gate.state });
    })
    .post('/:id/finish', json(finishBody), async (c) => {
      const id = c.req.param('id');
      const { status, success, answer, shut, cause = 'Finished by its harness' } = c.req.valid('json');
      const complete = status === 'completed' ? { type: 'complete' as const, answer } : undefined;
      const earlier = monitor.live(id);
      // A phone that hangs unnoticed would count against the agent.
      if (earlier?.run.plan.trial) await bench.probe(earlier.phone);
      const live = monitor.live(id);
      const ending = { status, cause, complete, success };
      await (shut && live?.phone.gate.state === 'open'
        ? live.phone.stop('suite', ending)
        : live?.phone.runs.end(ending));
      const report = await monitor.settledReport(id);
      // A stop may have come first. What the harness knows of the outcome still counts.
      if (!live && success !== undefined)
        store.runs.record(report, { type: 'outcome', source: 'harness', success }, Date.now());
      return c.json(report);
    })
    .put('/:id/task', json(z.strictObject({ graph: name, task: name.optional() })), async (c) => {
      const { graph, task } = c.req.valid('json');
      await monitor.attachTask(c.req.param('id'), graph, task);
      return c.json(monitor.report(c.req.param('id')));
    })
    .post('/:id/learn', json(learnBody), async (c) => {
      const id = c.req.param('id');
      const { graph, ...wish } = c.req.valid('json');
      const { stored, isChanged, lesson } = await monitor.workshop.learn(
        await monitor.settledReport(id),
        graph,
        wish,
      );
      await monitor.attachTask(id, stored.id, lesson.task);
      return c.json({
        graph: { id: stored.id, name: stored.name, version: stored.version, isChanged },
        ...lesson,
      });
    })
    .put('/:id/loops/:step{\\d+}', json(z.strictObject({ dismissed: z.boolean() })), (c) => {
      monitor.reviewLoop(c.req.param('id'), Number(c.req.param('step')), c.req.valid('json').dismissed);
      return c.json(monitor.report(c.req.param('id')));
    })
    .put('/:id/pin', json(z.strictObject({ pinned: z.boolean() })), (c) => {
      const report = monitor.report(c.req.param('id'));
      store.runs.record(report, { type: 'pinned', ...c.req.valid('json') }, Date.now());
      return c.json(report);
    })
    .post('/:id/alarms/:alarm/acknowledge', (c) => {
      monitor.acknowledge(c.req.param('id'), c.req.param('alarm'));
      return c.json(monitor.report(c.req.param('id')));
    });
}
