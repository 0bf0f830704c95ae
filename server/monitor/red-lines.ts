/** Holds an agent's tap on a red line, until an operator allows or refuses it. */
import { randomBytes } from 'node:crypto';
import { alike } from '../../stream/action-likeness.ts';
import { scaled } from '../../stream/actions.ts';
import type { Gesture } from '../../stream/decode/gestures.ts';
import type { Service } from '../../stream/decode/service.ts';
import type { HeldTap } from '../../stream/events.ts';
import { contains } from '../../stream/graph/edge-fit.ts';
import type { Deferred } from '../../stream/graph/schema.ts';
import type { Caller } from '../adb/gate.ts';
import type { Remote } from '../adb/remote.ts';
import { keepShot } from '../capture/keep.ts';
import type { StoredAssignment } from '../graphs/library.ts';
import { Problem } from '../problem.ts';
import { riskAt } from '../ui/risk.ts';
import { parseTree } from '../ui/tree.ts';
import type { Context } from './context.ts';

export type Decision = 'allowed' | 'refused' | 'dropped';
export type Crossing = Pick<HeldTap, 'risk' | 'label' | 'source'>;

type Point = { x: number; y: number };

/** Android takes a swipe of up to 8 dp for a tap, and this is that on the densest screens. */
const SLOP_PX = 32;

/** What is known of the screen that a tap is meant for. */
export interface Lookout {
  context: Context;
  remote: Remote;
  /** The agent's own UI dump. */
  dump: string | null;
  assignment: StoredAssignment | null;
}

export class HeldTaps {
  readonly #waiting = new Map<string, { tap: HeldTap; settle(decision: Decision): void }>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get all(): HeldTap[] {
    return [...this.#waiting.values()].map(({ tap }) => tap);
  }

  hold(
    { command }: Service,
    crossing: Crossing,
    caller: Caller,
  ): { tap: HeldTap; decided: Promise<Decision> } {
    const tap = { id: randomBytes(6).toString('hex'), command, ...crossing };
    const decided = new Promise<Decision>((settle) => this.#waiting.set(tap.id, { tap, settle }));
    void caller.gone.then(() => this.#settle(tap.id, 'dropped'));
    this.#onChange();
    return { tap, decided };
  }

  decide(id: string, decision: Decision): void {
    if (!this.#settle(id, decision)) throw new Problem('not_found', `No tap "${id}" is held any more`);
  }

  refuseAll(): void {
    for (const id of this.#waiting.keys()) this.#settle(id, 'refused');
  }

  #settle(id: string, decision: Decision): boolean {
    this.#waiting.get(id)?.settle(decision);
    const wasHeld = this.#waiting.delete(id);
    if (wasHeld) this.#onChange();
    return wasHeld;
  }
}

export function tapsIn(gestures: Gesture[]): Point[] {
  return gestures.flatMap((gesture) => {
    if (!('x' in gesture) || (gesture.type === 'touch' && gesture.phase !== 'down')) return [];
    const { x, y } = gesture;
    return gesture.type === 'swipe' && Math.hypot(gesture.x2 - x, gesture.y2 - y) > SLOP_PX ? [] : { x, y };
  });
}

export async function crossingOf(taps: Point[], lookout: Lookout): Promise<Crossing | null> {
  const nodes = lookout.dump ? parseTree(lookout.dump) : null;
  const inDump = nodes && taps.map((tap) => riskAt(nodes, tap)).find(Boolean);
  return inDump ? { ...inDump, source: 'dump' } : inGraph(taps, lookout);
}

/** The screen is looked at only if some risk edge lies under the finger, so most taps lose no time. */
async function inGraph(taps: Point[], { context, remote, assignment }: Lookout): Promise<Crossing | null> {
  if (!assignment) return null;
  const { graph, files } = assignment;
  const risky = [...graph.edges, ...(graph.deferred ?? [])].filter(({ risk }) => risk);
  if (risky.length === 0) return null;
  const display = graph.screen ? await remote.displaySize().catch(() => null) : null;
  const points = taps.map((tap) => ({ ...tap, ...scaled({ type: 'tap', ...tap }, display, graph.screen) }));
  const under = risky.filter((edge) => points.some((point) => liesOn(point, edge)));
  if (under.length === 0) return null;

  const { pictures } = context.store;
  const { picture } = await keepShot(pictures, remote.screenshot());
  const [seen] = picture
    ? await context.eyes.sort(files, [{ file: pictures.fileOf(picture) }]).catch(() => [])
    : [];
  // Payment pages often forbid screenshots, so a screen that cannot be read may be any state.
  const isUnreadable = seen?.quality !== 'readable';
  const edge = under.find(({ from }) => isUnreadable || from === seen.state);
  return edge
    ? { risk: edge.risk ?? '', label: edge.label ?? edge.id, source: isUnreadable ? 'unreadable' : 'graph' }
    : null;
}

/** An edge that names no place covers the whole screen. */
function liesOn(point: Point, { action: { type, bounds, x, y } }: Deferred): boolean {
  if (type !== 'tap' && type !== 'double_tap' && type !== 'long_press') return false;
  if (bounds) return contains(bounds, point);
  return (
    x === undefined ||
    y === undefined ||
    alike({ type: 'tap', x: point.x, y: point.y }, { type: 'tap', x, y })
  );
}
