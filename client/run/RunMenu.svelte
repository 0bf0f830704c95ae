<script lang="ts">
import { Download, Pin, PinOff } from '@lucide/svelte';
import type { RunReport } from '../../stream/report.ts';
import { pin } from '../live/commands.ts';
import { feed } from '../live/feed.svelte.ts';

/** What can be done with a run's files. */
const { run }: { run: RunReport } = $props();

const hasVideo = $derived(run.video?.deleted === false);
const PinIcon = $derived(run.pinned ? PinOff : Pin);
</script>

<div>
  {#if hasVideo}
    <button
      class="button"
      type="button"
      title="A pinned run keeps its video when old ones are deleted"
      aria-pressed={run.pinned}
      disabled={!feed.isLive}
      onclick={() => pin(run.id, !run.pinned)}
    >
      <PinIcon size="0.9rem" />{run.pinned ? 'Unpin' : 'Pin'}
    </button>
    <a class="button" href="/api/runs/{run.id}/export.mp4" download><Download size="0.9rem" />MP4</a>
  {/if}
  <a class="button" href="/api/runs/{run.id}/export.zip" download><Download size="0.9rem" />Run folder</a>
</div>

<style>
div {
  display: flex;
  gap: 0.25rem;
}
</style>
