/** Stores each change of one phone. A full disk must not keep a gate from closing, nor break an agent's connection. */
import type { Device, Event } from '../../stream/events.ts';
import { now } from '../clock.ts';
import type { PhoneMemory } from '../store/phone-store.ts';
import type { Context } from './context.ts';
import type { Left } from './traces.ts';

export class PhoneRecord {
  readonly #context: Context;
  readonly #serial: string;
  #stored = { memory: '', device: '' };

  constructor(context: Context, serial: string) {
    this.#context = context;
    this.#serial = serial;
  }

  /** What could not be stored is tried again at the next call. */
  publish(device: Device, left: Left): void {
    const memory: PhoneMemory = { gate: device.gate, closedBy: device.closedBy, run: device.run, ...left };
    const before = this.#stored;
    this.#stored = { memory: JSON.stringify(memory), device: JSON.stringify(device) };
    if (
      this.#stored.memory !== before.memory &&
      !this.#tries(() => this.#context.store.phones.save(this.#serial, memory))
    )
      this.#stored.memory = '';
    if (this.#stored.device !== before.device && !this.add({ type: 'device', device }))
      this.#stored.device = '';
  }

  /** False if it could not be stored. */
  add(event: Event): boolean {
    return this.#tries(() =>
      this.#context.store.events.append(event, { at: now(), serial: this.#serial, run: null }),
    );
  }

  #tries(write: () => void): boolean {
    try {
      write();
      return true;
    } catch (error) {
      this.#context.log.debug(error, `The state of ${this.#serial} could not be stored`);
      return false;
    }
  }
}
