<script lang="ts">
import { matches } from '../format.ts';
import type { OpenGraph } from '../graph/open-graph.ts';
import Dialog from '../parts/Dialog.svelte';
import Thumb from '../parts/Thumb.svelte';

interface Props {
  open: OpenGraph;
  title: string;
  except?: string[];
  onpick: (state: string) => unknown;
  onclose: () => void;
}

const MAX_SHOWN = 70;

const { open, title, except = [], onpick, onclose }: Props = $props();

let query = $state('');

const found = $derived(
  [...open.states.keys()].filter((id) => !except.includes(id) && matches(query, id, open.nameOf(id))),
);

function pick(state: string): void {
  onpick(state);
  onclose();
}
</script>

<Dialog {title} wide {onclose}>
  <input class="field" type="search" aria-label="Find a state" placeholder="Find a state" bind:value={query}>
  <div class="row">
    {#each found.slice(0, MAX_SHOWN) as id (id)}
      <button type="button" onclick={() => pick(id)}>
        <Thumb picture={open.pictureOf(id)} caption={open.nameOf(id)} />
      </button>
    {:else}
      <p class="muted">No state matches.</p>
    {/each}
  </div>
  {#if found.length > MAX_SHOWN}
    <p class="muted">{found.length - MAX_SHOWN} more. Search to find them.</p>
  {/if}
</Dialog>

<style>
.row {
  --thumb: 5.8rem;
}
</style>
