/** As much of Android as an agent touches: a screen, a few files, a keyboard and the app in front. */
import type { Size } from '../../stream/actions.ts';
import { type Gesture, toActions } from '../../stream/decode/gestures.ts';
import { inspectPicture, openPicture, readPictureFile } from '../capture/decode.ts';
import type { Player } from './player.ts';

export const LAUNCHER = 'com.android.launcher3';
export const KEYBOARDS = ['com.android.inputmethod.latin/.LatinIME', 'com.android.adbkeyboard/.AdbIME'];

/** The oldest is forgotten first, in each of these. */
const KEPT = { files: 32, screens: 16, commands: 10_000 };

export class Android {
  /** The command lines that have reached it, oldest first. */
  readonly received: string[] = [];
  readonly files = new Map<string, Buffer>();
  keyboard = KEYBOARDS[0] ?? '';
  focus: string;
  readonly #player: Player;
  readonly #app: string;
  readonly #screens = new Map<string, Buffer>();
  /** They take effect at the next screenshot or dump, so an action of several commands moves the screen once. */
  #gestures: Gesture[] = [];
  #hasStoppedApp = false;
  /** A UI dump has moved the screen on, so the screenshot that follows is no wait. */
  #isUnseen = false;

  constructor(player: Player) {
    this.#player = player;
    this.#app = player.app ?? 'dev.stepwatch.virtual';
    this.focus = this.#app;
  }

  note(command: string): void {
    if (this.received.push(command) > KEPT.commands) this.received.shift();
  }

  perform(gesture: Gesture): void {
    const goesHome = gesture.type === 'key' && gesture.key === 'HOME';
    if (goesHome && this.#hasStoppedApp) {
      // That is what a reset does, so the phone is ready for the next run.
      this.#gestures = [];
      this.#player.rewind();
    } else {
      this.#gestures.push(gesture);
    }
    this.#hasStoppedApp = gesture.type === 'stop_app';
    if (gesture.type === 'launch') this.focus = gesture.package;
    else if (goesHome || this.#hasStoppedApp) this.focus = LAUNCHER;
    else if (this.focus === LAUNCHER) this.focus = this.#app;
  }

  /** A PNG of the screen's full size. */
  async screenshot(): Promise<Buffer> {
    this.#hasStoppedApp = false;
    if (this.#gestures.length > 0 || !this.#isUnseen) this.#advance();
    this.#isUnseen = false;
    const { picture, size } = this.#player;
    if (!picture) throw new Error('there is no picture');
    const png = this.#screens.get(picture) ?? (await render(picture, size));
    keep(this.#screens, picture, png, KEPT.screens);
    return png;
  }

  /** As `package/class`. It is that of the last screenshot until the next one. */
  get activity(): string {
    const own = this.focus === this.#app ? this.#player.hints.activity : undefined;
    return own ?? `${this.focus}/${this.focus}.MainActivity`;
  }

  /** What `uiautomator dump` writes. */
  uiDump(): string {
    if (this.#gestures.length > 0) {
      this.#advance();
      this.#isUnseen = true;
    }
    const nodes = (this.#player.hints.controls ?? []).map(
      (id) => `<node resource-id="${this.#app}:id/${id}" />`,
    );
    return `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="0">${nodes.join('')}</hierarchy>`;
  }

  async size(): Promise<Size> {
    const { picture, size } = this.#player;
    return size ?? inspectPicture(await readPictureFile(picture ?? ''), 'The screen');
  }

  writeFile(path: string, bytes: Buffer): void {
    keep(this.files, path, bytes, KEPT.files);
  }

  #advance(): void {
    this.#player.advance(toActions(this.#gestures.splice(0)));
  }
}

async function render(file: string, size: Size | null): Promise<Buffer> {
  const bytes = await readPictureFile(file);
  const own = await inspectPicture(bytes, file);
  const { width, height } = size ?? own;
  const isTurned = width > height !== own.width > own.height;
  return openPicture(bytes)
    .resize(isTurned ? height : width, isTurned ? width : height, { fit: 'fill' })
    .png({ compressionLevel: 1 })
    .toBuffer();
}

function keep(map: Map<string, Buffer>, key: string, value: Buffer, limit: number): void {
  map.delete(key);
  map.set(key, value);
  for (const old of [...map.keys()].slice(0, -limit)) map.delete(old);
}
