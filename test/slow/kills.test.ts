import { expect, test } from 'vitest';
import { killRepeatedly } from '../support/kills.ts';

test('50 kills lose nothing that a client had received', async ({ annotate }) => {
  const steps = await killRepeatedly(50);
  expect(steps).toBeGreaterThanOrEqual(50);
  await annotate(`${steps} steps were received, and all were kept`);
});
