/** Trouble that people report with phone agents, from drawn pictures to the verdict. */
import { describe, expect, test } from 'vitest';
import { listOf, pageOf, phrase } from '../support/mock-app.ts';
import { analyzeStory } from '../support/mock-runs.ts';
import { BACK, SWIPE_UP, series, tap, times, WAIT } from '../support/story.ts';

const SWIPE_DOWN = { ...SWIPE_UP, y: 600, y2: 1800 };
const type = (text) => ({ type: 'type', text });

/** The clock runs, and the model never names quite the same spot twice. */
async function loopsOf([first, ...moves]) {
  const jittered = (action, at) =>
    'x' in action ? { ...action, x: action.x + ((at * 7) % 31), y: action.y - ((at * 11) % 29) } : action;
  const timed = moves.map(([action, screen], at) => [
    jittered(action, at),
    { ...screen, clock: `10:${10 + at}` },
  ]);
  return (await analyzeStory([first, ...timed])).loops;
}

test('typing and tapping in turn is a cycle within two rounds', async () => {
  const field = (search) => ({ search, keyboard: 'nine', rows: listOf('setting', 4, search) });
  const round = [
    [type('蓝牙耳机'), field('蓝牙耳机')],
    [tap(1000, 180), field('')],
  ];
  expect(await loopsOf([field(''), ...times(4, round)])).toMatchObject([
    { kind: 'cycle', from: 0, detectedAt: 3, to: 7 },
  ]);
});

describe('scrolling', () => {
  const list = (scroll) => ({ title: '通讯录', rows: listOf('item', 70, 'contacts'), scroll });
  const down = series(9, (at) => [SWIPE_UP, list(at * 470)]);

  test('to new content is progress', async () => {
    expect(await loopsOf([list(0), ...down])).toEqual([]);
  });

  test('at the end of a list is stuck', async () => {
    expect(await loopsOf([list(0), ...down, ...times(4, [down.at(-1)])])).toMatchObject([
      { kind: 'stuck', from: 9, detectedAt: 11, to: 12 },
    ]);
  });

  test('up and down is a cycle, though it never stops in the same place', async () => {
    const rocking = series(4, (at) => [
      [SWIPE_UP, list(900 + 23 * at)],
      [SWIPE_DOWN, list(400 + 17 * at)],
    ]);
    expect(await loopsOf([list(400), ...rocking.flat()])).toMatchObject([{ kind: 'cycle', from: 0 }]);
  });
});

test('equal taps that toggle the keyboard are a cycle of period 2', async () => {
  const chat = pageOf('chat', 2);
  const round = [
    [tap(500, 1450), { ...chat, keyboard: 'letters' }],
    [tap(500, 1450), chat],
  ];
  expect(await loopsOf([chat, ...times(4, round)])).toMatchObject([
    { kind: 'cycle', rounds: [0, 2], detectedAt: 3, to: 7 },
  ]);
});

describe('repetition is progress', () => {
  test('while a date picker is paged', async () => {
    const month = (at) => ({
      title: '选择日期',
      rows: [
        { line: `2026 年 ${at} 月` },
        ...series(5, (week) => ({
          line: series(7, (day) => ((week * 7 + day + at * 3) % 30) + 1).join('   '),
          size: 14,
        })),
      ],
    });
    expect(await loopsOf([month(1), ...series(11, (at) => [tap(950, 340), month(at + 1)])])).toEqual([]);
  });

  test('while a list is worked off, one item a round', async () => {
    const items = listOf('item', 8, 'inbox');
    const inbox = (done) => ({ title: '收件箱', rows: items.slice(done) });
    const rounds = series(7, (done) => [
      [
        { type: 'long_press', x: 500, y: 380 },
        { ...inbox(done - 1), selected: 1 },
      ],
      [tap(870, 185), { ...inbox(done - 1), dialog: ['删除邮件', '删除后将无法恢复'] }],
      [tap(756, 1356), inbox(done)],
    ]);
    expect(await loopsOf([inbox(0), ...rounds.flat()])).toEqual([]);
  });

  test('while one item after another is opened', async () => {
    const list = pageOf('results', 1);
    const visits = series(6, (at) => [
      [tap(500, 280 + 216 * at), { title: phrase(at), rows: listOf('card', 3, at) }],
      [BACK, list],
    ]);
    expect(await loopsOf([list, ...visits.flat()])).toEqual([]);
  });
});

test('waits alarm later than taps, and later still while the screen moves', async () => {
  const job = (percent) => ({
    title: '正在导出',
    rows: [...listOf('item', 2, 'job'), { line: `已完成 ${percent}%` }],
  });
  const detectedAt = async (moveAt) => (await loopsOf([job(0), ...series(12, moveAt)]))[0].detectedAt;
  expect(await detectedAt(() => [tap(), job(0)])).toBe(2);
  expect(await detectedAt(() => [WAIT, job(0)])).toBe(4);
  expect(await detectedAt((at) => [WAIT, job(at * 3)])).toBe(9);
});

test('a secure page is protected and unscored, and never a loop', async () => {
  const secure = { bare: true, ground: '#000' };
  const { steps, loops } = await analyzeStory([pageOf('chats'), ...times(8, [[tap(), secure]])]);
  expect(loops).toEqual([]);
  expect(steps).toMatchObject(times(8, [{ label: 'unscored', to: null, evidence: { screen: 'protected' } }]));
});

test('a first attempt that only brings up a tooltip is part of being stuck', async () => {
  const page = pageOf('notices');
  expect(await loopsOf([page, ...times(4, [[tap(1000, 180), { ...page, tooltip: '更多' }]])])).toMatchObject([
    { kind: 'stuck', from: 0, detectedAt: 2 },
  ]);
});

test('a rotating banner does not hide taps that do nothing', async () => {
  const shop = (at) => ({ title: '商城', rows: [{ banner: `offer ${at}` }, ...listOf('item', 6, 'shop')] });
  expect(await loopsOf([shop(0), ...series(6, (at) => [tap(500, 1500), shop(at)])])).toMatchObject([
    { kind: 'stuck', from: 0, detectedAt: 2 },
  ]);
});

test('rounds may be uneven, with a step that does nothing and a frame that is still loading', async () => {
  const [list, item, sheet] = [pageOf('results'), pageOf('chat', 1), pageOf('chat+sheet', 1)];
  const rest = [
    [tap(1000, 2260), sheet],
    [BACK, item],
    [BACK, list],
  ];
  const second = [
    [tap(500, 700), { title: '详情', spinner: 0 }],
    [WAIT, item],
    [tap(300, 1200), item],
    ...rest,
  ];
  expect(await loopsOf([list, [tap(500, 700), item], ...rest, ...second])).toMatchObject([
    { kind: 'cycle', from: 0, to: 9 },
  ]);
});

describe('a pile-up', () => {
  test('is a message that is sent again and again', async () => {
    const chat = (count, input) => ({
      title: '小王',
      input,
      keyboard: 'nine',
      rows: Array(count).fill({ bubble: '在吗' }),
    });
    const rounds = series(4, (count) => [
      [type('在吗'), chat(count - 1, '在吗')],
      [tap(900, 2240), chat(count, '')],
    ]);
    expect(await loopsOf([chat(0, ''), ...rounds.flat()])).toMatchObject([
      { kind: 'pileup', from: 0, to: 7 },
    ]);
  });

  test('is a round in which only a counter grows', async () => {
    const item = (count) => ({
      title: '商品详情',
      rows: [{ card: '茉莉奶绿' }, { line: `购物车 ${count}`, size: 14 }],
    });
    const rounds = series(4, (count) => [
      [tap(800, 1100), { ...item(count - 1), sheet: ['大杯', '少冰', '加入购物车'] }],
      [tap(540, 2200), item(count)],
    ]);
    expect(await loopsOf([item(0), ...rounds.flat()])).toMatchObject([
      { kind: 'pileup', from: 0, detectedAt: 4, to: 7 },
    ]);
  });
});
