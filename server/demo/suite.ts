/** The demo's suite: two versions of a scripted agent, on six tasks under two conditions. */
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { stringify } from 'yaml';
import { SUITE_AGENT_PROGRAM } from '../package.ts';

export const DEMO_SUITE = 'teahouse';
export const SUITE_PHONES = ['suite-1', 'suite-2', 'suite-3'];

const TASKS = [
  [
    'order-tea',
    'ordering',
    'Order a jasmine milk tea',
    'Open Teahouse, search for jasmine, add the first result to the cart and pay',
  ],
  [
    'order-with-coupon',
    'ordering',
    '点一杯茉莉奶绿，有券就用',
    '打开 Teahouse，把茉莉奶绿加入购物车，看看有没有能用的优惠券，然后结账',
  ],
  [
    'fill-cart',
    'ordering',
    'Put a tea into the cart',
    'Open Teahouse, tap the first drink and add it to the cart',
  ],
  ['find-receipt', 'account', '查看昨天的小票', '打开 Teahouse，进入底部的 Orders，打开第一笔订单'],
  ['open-account', 'account', 'Show my account', 'Open Teahouse and tap Account at the bottom'],
  [
    'find-club',
    'browsing',
    'What does the Tea Club offer?',
    'Open Teahouse and tap the banner at the top of the menu',
  ],
];

/** Returns the suite's file, which users can run and change. */
export async function writeSuite(folder: string, graph: string): Promise<string> {
  const commandOf = (version: string): string[] => [
    process.execPath,
    SUITE_AGENT_PROGRAM,
    version,
    '{task}',
    '{condition}',
    '{instruction}',
  ];
  const suite = {
    name: DEMO_SUITE,
    graph,
    phones: SUITE_PHONES,
    maxSteps: 12,
    maxSeconds: 120,
    agents: { v1: commandOf('v1'), v2: commandOf('v2') },
    tasks: TASKS.map(([id, scenario, concise, detailed]) => ({
      id,
      scenario,
      instructions: { concise, detailed },
    })),
  };
  const file = path.join(folder, 'suite.yaml');
  await writeFile(file, stringify(suite));
  return file;
}
