import { describe, expect, test } from 'vitest';
import { BACK, COMPLETE, play, reportOf, tap, times, WAIT } from '../support/story.ts';

const loopsOf = async (story) => (await play(story, {})).loops;

describe('stuck', () => {
  test('is three steps that leave the view as it was', async () => {
    expect(await loopsOf(['a', 'b', 'b', 'b'])).toEqual([]);
    expect(await loopsOf(['a', 'b', 'b', 'b', 'b', 'b', 'c'])).toEqual([
      { kind: 'stuck', from: 1, to: 4, detectedAt: 3, rounds: [1, 2, 3] },
    ]);
  });

  test('is five waits that change nothing', async () => {
    expect(await loopsOf(['a', ...times(4, [[WAIT, 'a']])])).toEqual([]);
    expect(await loopsOf(['a', ...times(5, [[WAIT, 'a']])])).toMatchObject([
      { kind: 'stuck', detectedAt: 4 },
    ]);
  });

  test('comes later while the screen moves', async () => {
    const waits = Array.from({ length: 10 }, (_, at) => [WAIT, `video#${at}`]);
    expect(await loopsOf(['video', ...waits])).toMatchObject([{ kind: 'stuck', from: 0, detectedAt: 9 }]);
  });
});

describe('a cycle', () => {
  test('is two rounds through the same views, the first included', async () => {
    expect(await loopsOf(['x', 'a', 'b', 'a', 'b'])).toEqual([]);
    const { loops, steps } = await play(['x', 'a', ...times(3, ['b', 'a']), 'y'], {});
    expect(loops).toEqual([{ kind: 'cycle', from: 1, to: 6, detectedAt: 4, rounds: [1, 3] }]);
    expect(steps.map(({ loop }) => Number(loop)).join('')).toBe('01111110');
  });

  test('may have uneven rounds', async () => {
    expect(await loopsOf(['a', 'b', 'c', 'a', 'b', [WAIT, 'b'], 'c', 'a'])).toMatchObject([
      { kind: 'cycle', from: 0, to: 6 },
    ]);
  });

  test('can be completed by a repeated action whose after is missing', async () => {
    const back = tap(70, 200);
    expect(await loopsOf(['a', 'b', [back, 'a'], 'b', [back, null]])).toMatchObject([{ detectedAt: 3 }]);
    expect(await loopsOf(['a', 'b', [back, 'a'], 'b', [tap(900, 900), null]])).toEqual([]);
  });
});

describe('one odd frame', () => {
  const STUCK = ['a', 'a', 'a', 'a'];

  test('neither clears an alarm nor starts a second one, and is part of the loop', async () => {
    const { loops, alarms, steps, counts } = await play([...STUCK, 'odd', ...STUCK], {});
    expect(loops).toMatchObject([{ from: 0, to: 7 }]);
    expect(alarms).toMatchObject([{ kind: 'loop', clearedAt: null }]);
    expect([steps.every(({ loop }) => loop), counts.loopSteps]).toEqual([true, 8]);
  });

  test('is no part of the loop if the agent has broken out with it', async () => {
    const { loops, alarms, counts } = await play([...STUCK, 'b', 'c'], {});
    expect([loops[0].to, counts.loopSteps, alarms[0].clearedAt]).toEqual([2, 3, 4]);
  });

  test('is no way into the loop for what follows, if the agent waits after each action', async () => {
    const { loops } = await play([...STUCK, ...['b', 'c', 'd'].flatMap((page) => [page, [WAIT, page]])], {});
    expect(loops).toMatchObject([{ from: 0, to: 2 }]);
  });

  test('may be black, or refused', async () => {
    expect((await play([...STUCK, 'secure', ...STUCK], {})).loops).toMatchObject([{ from: 0, to: 7 }]);
  });

  test('is not waited for where the agent has tried something new', async () => {
    expect((await play([...STUCK, [BACK, 'b']], {})).alarms[0].clearedAt).toBe(3);
  });

  test('leaves the loop again if a later screenshot shows that the next step broke out', async () => {
    const step = (index, before, after) => ({
      type: 'step',
      step: {
        index,
        action: tap(),
        actions: [tap()],
        before: { picture: before },
        after: { picture: after },
      },
    });
    const steps = [0, 1, 2].map((index) => step(index, 'a', 'a'));
    const report = await reportOf([...steps, step(3, 'a', 'b'), step(4, 'b', 'a'), step(4, 'b', 'c')]);
    expect([report.loops[0].to, report.counts.loopSteps]).toEqual([2, 3]);
    expect(report.steps.map(({ loop }) => loop)).toEqual([true, true, true, false, false]);
  });

  test('does not hide a cycle of the same touches', async () => {
    const round = (second) => [
      [tap(100, 500), 'b'],
      [tap(600, 900), second],
      [BACK, 'a'],
    ];
    expect(await loopsOf(['a', ...round('c'), ...round('sliding')])).toMatchObject([
      { kind: 'cycle', from: 0, detectedAt: 5 },
    ]);
  });
});

test('a pile-up is rounds that only heap up the same effect', async () => {
  const send = { type: 'type', text: '在吗' };
  const story = ['chat', ...[1, 2, 3, 4].map((count) => [send, `chat#${count}+`])];
  expect(await loopsOf(story)).toEqual([
    { kind: 'pileup', from: 0, to: 3, detectedAt: 2, rounds: [0, 1, 2] },
  ]);
});

test('repetition that keeps showing something new is progress', async () => {
  expect(await loopsOf(Array.from({ length: 12 }, (_, month) => `calendar#${month}`))).toEqual([]);
  expect(await loopsOf(['list', ...[1, 2, 3, 4, 5].flatMap((at) => [`item#${at}`, 'list'])])).toEqual([]);
});

test('secure pages cannot be compared, and make no loop', async () => {
  expect(await loopsOf(['a', ...times(6, ['secure'])])).toEqual([]);
});

test('complete is never in a loop', async () => {
  expect(await loopsOf(['a', 'a', 'a', 'a', [COMPLETE, 'a']])).toMatchObject([{ from: 0, to: 2 }]);
});
