/** The program of the demo suite's agents: `suite-agent.js VERSION TASK CONDITION INSTRUCTION`. It reaches its phone like any agent. */
import { createAdbClient } from '../adb/client.ts';
import { Remote } from '../adb/remote.ts';
import { commandFor } from './teahouse.ts';

const EXPIRED = 'expired coupons '.repeat(20);
const TEA = 'menu search results drink cart checkout paid';

/** The states that it passes. A detailed instruction keeps it on the right way, unless it has a way of its own for that too. */
const WAYS: Record<string, Record<string, string>> = {
  right: {
    'order-tea': TEA,
    'order-with-coupon': 'menu drink cart coupons cart checkout paid',
    'fill-cart': 'menu drink cart',
    'find-receipt': 'menu orders receipt',
    'open-account': 'menu account',
    'find-club': 'menu club',
  },
  v1: {
    'order-tea': `menu account ${TEA}`,
    'order-with-coupon': `menu drink cart coupons ${EXPIRED}`,
    'order-with-coupon detailed': `menu drink cart coupons ${EXPIRED}`,
    'fill-cart': 'menu drink menu drink menu drink menu drink cart',
    'find-receipt': 'menu account club account club account club',
    'open-account': 'menu orders',
  },
  v2: {
    'order-with-coupon': 'menu drink cart coupons expired coupons cart checkout paid',
    'find-receipt': 'menu account orders receipt',
    'open-account': 'menu orders account',
    'find-club': 'menu account orders',
  },
};

const [version = '', task = '', condition = '', instruction] = process.argv.slice(2);
const own = WAYS[version]?.[condition === 'detailed' ? `${task} detailed` : task];
const { ADB_HOST: host = '', ADB_PORT: port, ANDROID_SERIAL: serial = '' } = process.env;
const phone = new Remote(createAdbClient({ host, port: Number(port) }), serial);

console.log(`${version} was told: ${instruction}`);
await phone.screenshot();
let here = 'launcher';
for (const next of (own ?? WAYS.right?.[task] ?? '').trim().split(' ')) {
  await phone.shell(commandFor(`${here}-${next}`));
  await phone.screenshot();
  here = next;
}
