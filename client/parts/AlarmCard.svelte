<script lang="ts">
import { BellRing, Eye } from '@lucide/svelte';
import type { AlarmRecord, RunReport } from '../../stream/report.ts';
import { formatSpan } from '../format.ts';
import { serverNow } from '../live/clock.svelte.ts';
import { acknowledge, decideTap } from '../live/commands.ts';
import { feed } from '../live/feed.svelte.ts';
import { hrefOf } from '../shell/route.svelte.ts';

/** All the open alarms of one run. */
const { run, alarms }: { run: RunReport; alarms: AlarmRecord[] } = $props();

const fresh = $derived(alarms.filter(({ acknowledgedAt }) => !acknowledgedAt));
const heldTap = $derived(
  run.status === 'running' ? alarms.find(({ kind }) => kind === 'red_line') : undefined,
);
const first = $derived(heldTap ?? fresh[0] ?? alarms[0]);
/** Whoever allows a tap must see which. */
const messages = $derived(heldTap?.message ?? alarms.map(({ message }) => message).join(' · '));
const Icon = $derived(fresh.length > 0 ? BellRing : Eye);
</script>

{#if first}
  <div class="card" data-tone={fresh.length > 0 ? 'loop' : 'unscored'}>
    <Icon size="1.15rem" />
    <a class="grow" href={hrefOf('runs', run.id, { step: first.step })} title={messages}>
      <b class={[!heldTap && 'clip']} role="alert">{messages}</b>
      <small class="clip muted">
        {run.serial} · {formatSpan(serverNow() - first.raisedAt)} ago{alarms.length > 1
          ? ` · ${alarms.length} alarms`
          : ''}
      </small>
    </a>
    {#if heldTap}
      {#each [false, true] as allowed (allowed)}
        <button
          class="button"
          type="button"
          disabled={!feed.isLive}
          onclick={() => decideTap(run.serial ?? '', heldTap.id, allowed)}
        >
          {allowed ? 'Allow' : 'Refuse'}
        </button>
      {/each}
    {:else}
      <button
        class="button"
        type="button"
        disabled={fresh.length === 0 || !feed.isLive}
        onclick={() => acknowledge(run.id, fresh)}
      >
        {fresh.length > 0 ? 'Acknowledge' : 'Acknowledged'}
      </button>
    {/if}
  </div>
{/if}

<style>
.card {
  display: flex;
  flex: none;
  align-items: center;
  gap: 0.7rem;
  max-width: min(100%, 36rem);
  padding: 0.35rem 0.6rem 0.35rem 0.8rem;
  border: 1px solid var(--tone);
  border-radius: 0.7rem;
  background: var(--wash);
  color: var(--tone);
}

a {
  display: grid;
  color: var(--text);
}

b {
  font-weight: 600;
}
</style>
