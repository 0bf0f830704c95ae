<script lang="ts">
import { titleOf } from '../format.ts';
import { setNextTask } from '../live/commands.ts';
import { feed } from '../live/feed.svelte.ts';
import { fleet } from '../live/fleet.svelte.ts';
import { eventSource } from '../live/sources.ts';
import AlarmCard from '../parts/AlarmCard.svelte';
import Badge from '../parts/Badge.svelte';
import BlindSpots from '../parts/BlindSpots.svelte';
import Controls from '../parts/Controls.svelte';
import Loaded from '../parts/Loaded.svelte';
import Placeholder from '../parts/Placeholder.svelte';
import RawEvents from '../parts/RawEvents.svelte';
import { hrefOf } from '../shell/route.svelte.ts';
import { phoneStanding } from '../status.ts';
import LivePhone from './LivePhone.svelte';

const SHOWN_EVENTS = 200;

const { serial }: { serial: string } = $props();

const station = $derived(fleet.station(serial));
const source = $derived(eventSource({ serial }, SHOWN_EVENTS));
</script>

<div class="page">
  {#if station}
    <header class="row">
      <h1>{serial}</h1>
      <Badge {...phoneStanding(station)} />
      <span class="grow"></span>
      {#if station.run}
        <AlarmCard run={station.run} alarms={station.alarms} />
      {/if}
      <a class="button" href="/runs?q={encodeURIComponent(serial)}">Its runs</a>
      <Controls device={station.device} />
    </header>
    <BlindSpots device={station.device} />
    <div class="columns">
      <div class="screen"><LivePhone {station} /></div>
      <section class="panel">
        {#if station.run}
          <h3>Newest run</h3>
          <a href={hrefOf('runs', station.run.id)}>{titleOf(station.run)}</a>
        {/if}
        {#if station.device.exploration}
          <a href={hrefOf('explorations', station.device.exploration)}>It is being explored</a>
        {/if}
        {#if station.device.nextTask}
          <h3>Its next run is labelled against</h3>
          <p class="row">
            <span class="grow">{station.device.nextTask.instruction || station.device.nextTask.id}</span>
            <button
              class="button small"
              type="button"
              disabled={!feed.mayWrite}
              onclick={() => setNextTask(serial, null)}
            >
              Clear
            </button>
          </p>
        {/if}
        {#if feed.status?.proxy}
          <h3>Point an agent at it</h3>
          <code>ADB_SERVER_SOCKET=tcp:{feed.status.proxy} ANDROID_SERIAL={serial}</code>
        {/if}
        <h3>Raw events, newest first</h3>
        <Loaded {source} name="the events">
          {#snippet children(events)}
            <RawEvents events={events.toReversed()} />
          {/snippet}
        </Loaded>
      </section>
    </div>
  {:else}
    <Placeholder title="There is no phone “{serial}”"><a href="/">Go to the live wall</a></Placeholder>
  {/if}
</div>

<style>
.columns {
  display: flex;
  flex-wrap: wrap;
  align-items: start;
  justify-content: center;
  gap: 1rem;
}

.screen {
  width: min(100%, 26rem);
  height: clamp(30rem, 100vh - 8rem, 56rem);
}

section {
  display: grid;
  flex: 1 1 20rem;
  grid-template-columns: minmax(0, 1fr);
  gap: 0.6rem;
  padding: 1rem;
  overflow-wrap: anywhere;
}
</style>
