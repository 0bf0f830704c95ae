/** The pictures that Stepwatch takes of a run itself: its recording, and single frames where the agent's are not enough. */
import type { Subscription } from 'rxjs';
import type { Event } from '../../stream/events.ts';
import type { RunReport } from '../../stream/report.ts';
import type { Shot } from '../../stream/signals.ts';
import type { Remote } from '../adb/remote.ts';
import { keepShot } from '../capture/keep.ts';
import { now } from '../clock.ts';
import { LATE, within } from '../deadline.ts';
import { MEGABYTE } from '../files/read.ts';
import { pictureOf } from '../video/ffmpeg.ts';
import type { LiveVideo } from '../video/live-video.ts';
import { Recorder } from '../video/recorder.ts';
import { settledFrames } from '../video/settled.ts';
import type { Context } from './context.ts';

interface Subject {
  readonly remote: Remote;
  readonly video: LiveVideo;
}

const PATIENCE_MS = { screenshot: 3000, video: 10_000 };

export class RunCamera {
  readonly #context: Context;
  readonly #phone: Subject;
  readonly #recorder: Recorder | null;
  readonly #gaps: Subscription;

  constructor(context: Context, phone: Subject, report: RunReport) {
    const { store, settings } = context;
    const record = (event: Event): void => store.runs.record(report, event, now());
    const reserveBytes = settings.video.minFreeMegabytes * MEGABYTE;
    this.#context = context;
    this.#phone = phone;
    this.#recorder = settings.video.record
      ? new Recorder(phone.video, {
          run: report.id,
          startedAt: report.startedAt,
          videos: store.videos,
          reserveBytes,
          record,
        })
      : null;
    this.#gaps = phone.video.gap$.subscribe((gap) => record({ type: 'gap', ...gap }));
  }

  shot(): Promise<Shot> {
    return this.#keep(this.#phone.remote.screenshot(), PATIENCE_MS.screenshot);
  }

  /** A frame of the video costs the phone nothing. Beside an agent's own screenshots, a screenshot compares better. */
  settledShot(isDisturbed: () => boolean, prefersVideo: boolean): Promise<Shot> {
    const { remote, video } = this.#phone;
    const { ffmpeg } = this.#context;
    const screenshot = (): Promise<Buffer> => remote.settledScreenshot(isDisturbed);
    if (!prefersVideo || !ffmpeg || !video.source) return this.#keep(screenshot(), PATIENCE_MS.screenshot);

    const frame = settledFrames(video, isDisturbed)
      .then((frames) => pictureOf(ffmpeg, frames))
      .catch((error: unknown) => (isDisturbed() ? Promise.reject(error) : screenshot()));
    return this.#keep(frame, PATIENCE_MS.video);
  }

  async close(): Promise<void> {
    this.#gaps.unsubscribe();
    await this.#recorder?.close();
  }

  async #keep(capture: Promise<Buffer>, limitMs: number): Promise<Shot> {
    const shot = await within(limitMs, keepShot(this.#context.store.pictures, capture));
    return shot === LATE ? { picture: null, fault: 'The phone sent no screenshot in time' } : shot;
  }
}
