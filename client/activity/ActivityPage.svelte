<script lang="ts">
import type { ControlEvent } from '../../stream/events.ts';
import { formatDate } from '../format.ts';
import { feed } from '../live/feed.svelte.ts';
import { eventSource } from '../live/sources.ts';
import Badge from '../parts/Badge.svelte';
import Loaded from '../parts/Loaded.svelte';
import Placeholder from '../parts/Placeholder.svelte';

const SHOWN = 500;

const source = eventSource({ type: 'control' }, SHOWN);

/** The phone, run or graph that the path names, and what the body says. */
function subjectOf({ path, detail }: ControlEvent): string {
  const named = new URLSearchParams(`id=${path.split('/')[3] ?? ''}`).get('id');
  const said = Object.entries(detail).filter(
    ([key, value]) => key === 'allowed' || (String(value) && value !== false),
  );
  return [named, ...said.map(([key, value]) => `${key}: ${value}`)].filter(Boolean).join(' · ');
}

async function signOut(): Promise<void> {
  await fetch('/sign-out', { method: 'POST' });
  location.assign('/');
}
</script>

<div class="page">
  <header class="row">
    <h1 class="grow">Activity</h1>
    <span class="muted"
      >You are {feed.status?.actor.name}, and may
      {feed.status?.actor.role === 'viewer' ? 'only look' : 'operate'}.</span
    >
    <button class="button" type="button" onclick={signOut}>Sign out</button>
  </header>
  <Loaded {source} name="the control actions">
    {#snippet children(events)}
      {#if events.length === 0}
        <Placeholder
          title="Nobody has changed anything yet"
          text="Each pause, stop, reset, edit and deletion will be listed here."
        />
      {:else}
        <div class="panel scroller">
          <table>
            <thead>
              <tr>
                <th>When</th>
                <th>Who</th>
                <th>What</th>
                <th>About</th>
              </tr>
            </thead>
            <tbody>
              {#each events.toReversed() as event (event.seq)}
                {#if event.type === 'control'}
                  <tr>
                    <td class="muted">{formatDate(event.at)}</td>
                    <td>{event.actor}</td>
                    <td title="{event.method} {event.path}">
                      {event.what}
                      {#if event.status >= 400}
                        <Badge word="Not done" tone="loop" />
                      {/if}
                    </td>
                    <td class="about clip">{subjectOf(event)}</td>
                  </tr>
                {/if}
              {/each}
            </tbody>
          </table>
        </div>
      {/if}
    {/snippet}
  </Loaded>
</div>

<style>
.about {
  max-width: 30rem;
}
</style>
