import type { InferRequestType } from 'hono/client';
import type { OpenGraph } from '../graph/open-graph.ts';
import { api } from '../live/api.ts';
import { attempt } from '../live/commands.ts';
import { feed } from '../live/feed.svelte.ts';
import type { Resource } from '../live/resource.svelte.ts';
import { byId, versionsSource } from '../live/sources.ts';

const routes = api.graphs[':id'];

export type EditRequest = InferRequestType<typeof routes.edits.$post>['json'];

/** Sends a person's edits of one graph, and keeps the page up to date with them. */
export class Editor {
  readonly versions: ReturnType<typeof versionsSource>;
  readonly #source: Resource<OpenGraph>;
  /** The page shows one version for good, and not the newest of a name. */
  readonly isPinned: boolean;
  #isBusy = $state(false);

  constructor(source: Resource<OpenGraph>, isPinned: boolean) {
    this.#source = source;
    this.isPinned = isPinned;
    this.versions = versionsSource(this.open.id);
  }

  get open(): OpenGraph {
    return this.#source.value as OpenGraph;
  }

  get isLocked(): boolean {
    return this.isPinned || this.#isBusy || !feed.mayWrite;
  }

  get canUndo(): boolean {
    return !this.isLocked && typeof this.versions.value?.[0]?.parent === 'number';
  }

  /** Resolves to whether it worked. The server refuses it if somebody else has changed the graph meanwhile. */
  edit(json: EditRequest): Promise<boolean> {
    return this.send(routes.edits.$post({ ...byId(this.open.id), json }));
  }

  undo(): void {
    if (this.canUndo) void this.send(routes.undo.$post(byId(this.open.id)));
  }

  async send(call: Promise<unknown>): Promise<boolean> {
    this.#isBusy = true;
    const worked = await attempt(call);
    await Promise.all([this.#source.refresh(), this.versions.refresh()]);
    this.#isBusy = false;
    return worked;
  }
}
