<script lang="ts">
import { runSource } from '../live/sources.ts';
import Loaded from '../parts/Loaded.svelte';
import RunView from './RunView.svelte';

const { id }: { id: string } = $props();

const source = $derived(runSource(id));
</script>

<Loaded {source} name="the run">
  {#snippet children(run)}
    <RunView {run} />
  {/snippet}
</Loaded>
