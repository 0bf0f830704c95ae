/** Control messages as another client of scrcpy writes them. */
import { ScrcpyControlMessageSerializer, ScrcpyOptionsLatest } from '@yume-chan/scrcpy';

export const control = new ScrcpyControlMessageSerializer(new ScrcpyOptionsLatest({}));

/** Half of Teahouse's size. */
export const at = (x, y) => ({ pointerX: x, pointerY: y, videoWidth: 540, videoHeight: 1200 });

export const touch = (phase, x, y) =>
  control.injectTouch({
    action: ['down', 'up', 'move'].indexOf(phase),
    pointerId: -2n,
    ...at(x, y),
    pressure: 1,
    actionButton: 0,
    buttons: 0,
  });

export const key = (action, keyCode) => control.injectKeyCode({ action, keyCode, repeat: 0, metaState: 0 });
