/** Loops and progress in apps that never stand still, from drawn pictures to the verdict. */
import { describe, expect, test } from 'vitest';
import { listOf, pageOf, phrase, shortVideo } from '../support/mock-app.ts';
import { analyzeStory } from '../support/mock-runs.ts';
import { OVERLAYS } from '../support/overlays.ts';
import { BACK, SWIPE_UP, series, tap, times, WAIT } from '../support/story.ts';

const loopsOf = async (...given) => (await analyzeStory(...given)).loops;

describe.each(Object.keys(OVERLAYS))('under %s', (overlay) => {
  const [chats, orders, general, privacy] = ['chats', 'all-orders', 'general', 'privacy'].map((name) =>
    pageOf(name),
  );
  const wayIn = [chats, [tap(670, 2250), orders], [tap(940, 2250), privacy], [tap(500, 900), general]];

  test('one alarm covers a dead button, and another a cycle', async () => {
    const round = [
      [tap(500, 1900), orders],
      [BACK, pageOf('results')],
    ];
    const story = [
      ...wayIn,
      ...times(6, [[tap(300, 1500), general]]),
      [tap(70, 180), pageOf('results')],
      ...times(4, round),
    ];
    expect(await loopsOf(story, overlay)).toMatchObject([
      { kind: 'stuck', from: expect.toBeOneOf([3, 4]), to: 8 },
      { from: expect.toBeOneOf([10, 11]), to: 17 },
    ]);
  });

  test('scrolling on through a list is progress', async () => {
    const list = (scroll) => ({ title: '通讯录', rows: listOf('item', 50, 'contacts'), scroll });
    expect(await loopsOf([list(0), ...series(5, (at) => [SWIPE_UP, list(at * 470)])], overlay)).toEqual([]);
  });
});

describe('over a full-screen video', () => {
  test('a dead button is stuck, and has no effect', async () => {
    const { loops, steps } = await analyzeStory([
      shortVideo(1),
      ...series(5, (at) => [tap(996, 1490), shortVideo(1, at)]),
    ]);
    expect(loops).toMatchObject([{ kind: 'stuck', from: 0, detectedAt: 2, to: 4 }]);
    expect(steps.map(({ evidence }) => [evidence.viewChanged, evidence.setAside.length > 0])).toEqual(
      times(5, [[false, true]]),
    );
  });

  test('swiping on to new videos is progress, also with a like for each', async () => {
    expect(await loopsOf([shortVideo(0), ...series(7, (at) => [SWIPE_UP, shortVideo(at)])])).toEqual([]);
    const liking = series(5, (at) => [
      [SWIPE_UP, shortVideo(at)],
      [tap(996, 1290), shortVideo(at, 1, '#e8263c')],
    ]);
    expect(await loopsOf([shortVideo(0), ...liking.flat()])).toEqual([]);
  });
});

test('a cycle through a page that plays a video is found as soon as one through still pages', async () => {
  const player = (moment) => ({
    ...pageOf('player'),
    rows: [{ video: `frame ${moment}` }, ...pageOf('player').rows.slice(1)],
  });
  const rounds = series(3, (at) => [
    [tap(500, 700), player(at)],
    [BACK, pageOf('results')],
  ]);
  expect(await loopsOf([pageOf('results'), ...rounds.flat()])).toMatchObject([
    { kind: 'cycle', from: 0, detectedAt: 3 },
  ]);
});

describe('a countdown that only its own page has', () => {
  const sale = (at) => ({
    title: '秒杀',
    rows: [{ line: `距结束 09:${59 - 7 * at}`, size: 13 }, ...listOf('item', 5, 'sale')],
  });
  const taps = (from) => series(6, (at) => [tap(540, 2000), sale(from + at)]);

  test('delays the alarm for a dead button', async () => {
    expect(await loopsOf([sale(0), ...taps(0)])).toMatchObject([{ kind: 'stuck', from: 0, detectedAt: 5 }]);
  });

  test('does not, once it has been seen to tick while the agent waited', async () => {
    const story = [sale(0), [WAIT, sale(1)], [WAIT, sale(2)], ...taps(2)];
    expect(await loopsOf(story)).toMatchObject([{ kind: 'stuck', detectedAt: 4 }]);
  });
});

describe('small changes are progress', () => {
  const keypad = (figure) => ({
    title: '转账',
    rows: [
      { line: figure, size: 28 },
      { gap: 200 },
      ...['123', '456', '789'].map((keys) => ({ shortcuts: [...keys] })),
    ],
  });
  const onWayTo = (page) => [
    pageOf('chats'),
    [tap(500, 400), pageOf('general')],
    [tap(500, 800), pageOf('chat', 3)],
    [tap(900, 180), page],
  ];

  test('while an amount is keyed in, and while it is deleted', async () => {
    const amount = '52000000';
    const keying = series(8, (at) => [
      tap(180 + 120 * Number(amount[at - 1]), 1700),
      keypad(amount.slice(0, at)),
    ]);
    expect(await loopsOf([...onWayTo(keypad('')), ...keying])).toEqual([]);
    const deleting = series(7, (at) => [tap(900, 2100), keypad(amount.slice(0, -at))]);
    expect(await loopsOf([...onWayTo(keypad(amount)), ...deleting])).toEqual([]);
  });

  test.each([
    ['swiped', { type: 'swipe', x: 540, y: 1150, x2: 540, y2: 1000 }],
    ['tapped', tap(540, 1200)],
  ])('while a wheel is %s on', async (_, action) => {
    const wheel = (at) => ({
      title: '时间',
      rows: [{ gap: 200 }, ...[0, 1, 2].map((row) => ({ line: `${10 + at + row}` }))],
    });
    expect(await loopsOf([...onWayTo(wheel(0)), ...series(9, (at) => [action, wheel(at)])])).toEqual([]);
  });

  test('while the same answer is given to one question after another', async () => {
    const survey = (at) => ({
      title: '问卷',
      rows: [{ words: phrase(`question ${at}`, 14) }, { gap: 200 }, { button: '同意' }],
    });
    expect(await loopsOf([survey(0), ...series(9, (at) => [tap(540, 1050), survey(at)])])).toEqual([]);
  });

  test('while photos with a counter are paged by their arrow', async () => {
    const gallery = (at) => ({
      title: `${at} / 30`,
      rows: [{ gap: 100 }, { video: `photo ${at}`, height: 400 }],
    });
    expect(await loopsOf([gallery(1), ...series(9, (at) => [tap(1020, 1200), gallery(at + 1)])])).toEqual([]);
  });

  test('while one photo after another is opened', async () => {
    const visits = series(5, (at) => [
      [tap(500, 100 + 300 * at), pageOf('viewer', at)],
      [BACK, pageOf('discover')],
    ]);
    expect(await loopsOf([pageOf('discover'), ...visits.flat()])).toEqual([]);
  });

  test('while a list is worked off through a page that is the same each time', async () => {
    const items = listOf('item', 9, 'inbox');
    const rounds = series(6, (done) => [
      [tap(500, 380), { title: '确认', rows: [{ line: '确定要删除吗' }, { button: '删除' }] }],
      [tap(540, 520), { title: '收件箱', rows: items.slice(done) }],
    ]);
    expect(await loopsOf([{ title: '收件箱', rows: items }, ...rounds.flat()])).toEqual([]);
  });
});

test('the same taps on the same pages are a cycle in the end, though a feed is fresh each time', async () => {
  const feed = (at) => ({
    ...pageOf('chats'),
    rows: series(8, (row) => ({ words: phrase(`${at} ${row}`, 9) })),
  });
  const rounds = series(5, (at) => [
    [tap(1000, 180), pageOf('general')],
    [BACK, feed(at)],
  ]);
  const [loop, ...more] = await loopsOf([feed(0), ...rounds.flat()]);
  expect([loop.kind, loop.to, more]).toEqual(['cycle', 9, []]);
  expect(loop.detectedAt).toBeLessThanOrEqual(5);
});
