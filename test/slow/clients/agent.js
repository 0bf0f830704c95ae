/**
 * `node agent.js CLIENT PLAN` drives a phone with a real client, which finds the proxy as its own documentation says.
 * After the plan it presses Back until that fails, and prints why.
 */
import { buffer } from 'node:stream/consumers';

const { ANDROID_SERIAL: serial, ANDROID_ADB_SERVER_PORT: port } = process.env;

const CLIENTS = {
  async adbkit() {
    const { Adb } = (await import('@devicefarmer/adbkit')).default;
    const device = Adb.createClient({ host: '127.0.0.1', port: Number(port) }).getDevice(serial);
    const shell = async (words) => buffer(await device.shell(words));
    return {
      look: async () => buffer(await device.screencap()),
      tap: (x, y) => shell(['input', 'tap', x, y]),
      type: (text) => shell(['input', 'text', text]),
      back: () => shell('input keyevent 4'),
    };
  },

  async 'appium-adb'() {
    const { ADB } = await import('appium-adb');
    const adb = await ADB.createADB({ adbPort: Number(port), udid: serial });
    adb.setDeviceId(serial);
    return {
      look: () => adb.takeScreenshot(),
      tap: (x, y) => adb.shell(['input', 'tap', x, y]),
      type: (text) => adb.inputText(text),
      back: () => adb.keyevent(4),
    };
  },

  async midscene() {
    const { AndroidDevice } = await import('@midscene/android');
    const device = new AndroidDevice(serial);
    await device.connect();
    // Its coordinates are those of a screen that it has scaled.
    const { width, height } = await device.size();
    return {
      look: () => device.screenshotBase64(),
      tap: (x, y) => device.mouseClick((x * width) / 1080, (y * height) / 2400),
      type: (text) => device.keyboardType(text),
      back: () => device.back(),
    };
  },
};

const client = await CLIENTS[process.argv[2]]();
await client.look();
for (const [verb, ...values] of JSON.parse(process.argv[3])) {
  await client[verb](...values);
  await client.look();
}
console.log('done');
try {
  for (;;) await client.back();
} catch (error) {
  console.log(error.message);
  process.exit(3);
}
