<script lang="ts">
import { useViewer } from './viewer.svelte.ts';

const { id, step, label = id }: { id: string; step?: number | null; label?: string } = $props();

const { links } = useViewer();
const href = $derived(links.run(id, step));
</script>

{#if href}
  <a {href}>{label}</a>
{:else}
  <span title={id}>{label}</span>
{/if}
