import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { linkOf } from '../../server/api/calling-card.ts';
import { needs } from './programs.ts';

/** Returns the function that opens the console. An error on the page fails the test, unless it is `expected`. */
export function useChromium() {
  const executablePath = needs('chromium');
  let launching = null;
  afterAll(async () => (await launching)?.close());

  return async (card, route = '/', { expected = /^$/, ...options } = {}) => {
    launching ??= chromium.launch({ executablePath, args: ['--disable-background-networking'] });
    const context = await (await launching).newContext({
      viewport: { width: 1440, height: 900 },
      ...options,
    });
    const page = await context.newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    onTestFinished(async () => {
      await context.close();
      expect(errors.filter((error) => !expected.test(error))).toEqual([]);
    });
    await page.goto(linkOf(card, route));
    return page;
  };
}

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });

export const textOf = (locator) => expect.poll(() => locator.innerText());
