<script lang="ts">
import type { RunReport } from '../../stream/report.ts';
import { classOf, describeAction } from '../../stream/wording.ts';
import { counted, matches } from '../format.ts';
import ClassBadge from '../parts/ClassBadge.svelte';
import Search from '../parts/Search.svelte';
import { hrefOf, route } from '../shell/route.svelte.ts';
import { nameOf, type Scene } from './drawing.ts';
import { UNKNOWN } from './path.ts';

/** All that the drawing says, for the keyboard and for screen readers. */
interface Props {
  scene: Scene;
  run: RunReport | null;
  selected: string | null;
  onselect: (state: string | null) => void;
}

const { scene, run, selected, onselect }: Props = $props();
const { graph, visits } = $derived(scene);

const states = $derived(
  [
    ...graph.states.map(({ id }) => id),
    ...(visits.some(({ state }) => state === UNKNOWN) ? [UNKNOWN] : []),
  ].filter((id) => matches(route.param('q') ?? '', id, nameOf(graph, id))),
);
</script>

<section class="panel" aria-label="States">
  <div class="row"><Search label="Find a state" /></div>
  <ul>
    {#each states as id (id)}
      {const own = $derived(visits.filter(({ state }) => state === id))}
      <li>
        <button
          type="button"
          aria-expanded={id === selected}
          onclick={() => onselect(id === selected ? null : id)}
        >
          <span class="grow clip">{nameOf(graph, id)}</span>
          <small class="muted">{own.length > 0 ? counted(own.length, 'visit') : ''}</small>
        </button>
        {#if id === selected}
          <div class="details">
            {#each own as { step }}
              <a href={hrefOf('runs', run?.id ?? '', { step: step?.index ?? 0 })}>
                <span class="grow clip"
                  >{step ? `Step ${step.index}: ${describeAction(step.action)}` : 'The run began here'}</span
                >
                {#if step}
                  <ClassBadge of={classOf(step)} />
                {/if}
              </a>
            {/each}
            {#each graph.edges.filter(({ from }) => from === id) as edge (edge.id)}
              <small class="muted clip">{edge.action.type} → {nameOf(graph, edge.to)}</small>
            {/each}
          </div>
        {/if}
      </li>
    {:else}
      <li class="muted">No state matches.</li>
    {/each}
  </ul>
</section>

<style>
section {
  display: grid;
  grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
  gap: 0.4rem;
  padding: 0.5rem;
}

ul {
  overflow-y: auto;
}

button,
a {
  display: flex;
  align-items: center;
  gap: 0.5rem;
}

button {
  width: 100%;
  padding: 0.35rem 0.5rem;
  border-radius: 0.4rem;
}

button:hover,
[aria-expanded="true"] {
  background: var(--raised);
}

.details {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 0.3rem;
  padding: 0.4rem 0.5rem 0.6rem;
  font-size: 0.8125rem;
}
</style>
