<script lang="ts">
import { callForAttention } from './alerts/attention.ts';
import SilenceDialog from './alerts/SilenceDialog.svelte';
import { silencing } from './alerts/silencing.svelte.ts';
import { ApiError, messageOf } from './live/api.ts';
import { feed } from './live/feed.svelte.ts';
import { fleet } from './live/fleet.svelte.ts';
import Placeholder from './parts/Placeholder.svelte';
import Footer from './shell/Footer.svelte';
import Notices from './shell/Notices.svelte';
import Page from './shell/Page.svelte';
import { preferences } from './shell/preferences.svelte.ts';
import Rail from './shell/Rail.svelte';
import SignIn from './shell/SignIn.svelte';

let starting = $state(fleet.start());

$effect(() => {
  document.documentElement.dataset.theme = preferences.theme;
});

$effect(callForAttention);

$effect(() => {
  if (feed.status?.storeFault) fleet.poll().catch(() => {});
});
</script>

<svelte:head>
  <title>{fleet.unacknowledged ? `(${fleet.unacknowledged}) Alarm · Stepwatch` : 'Stepwatch'}</title>
</svelte:head>

{#await starting}
  <Placeholder title="Connecting…" />
{:then}
  {#if feed.connection === 'signed_out'}
    <SignIn />
  {:else}
    <div class="shell">
      <Rail />
      <main><Page /></main>
      <Footer />
    </div>
    <Notices />
    {#if silencing.wish}
      <SilenceDialog {...silencing.wish} onclose={() => (silencing.wish = null)} />
    {/if}
  {/if}
{:catch error}
  {#if error instanceof ApiError && error.status === 401}
    <SignIn />
  {:else}
    <Placeholder title="The console could not start" text={messageOf(error)}>
      <button class="button" type="button" onclick={() => (starting = fleet.start())}>Try again</button>
    </Placeholder>
  {/if}
{/await}

<style>
.shell {
  display: grid;
  grid-template: "rail main" minmax(0, 1fr) "rail footer" auto / auto minmax(0, 1fr);
  height: 100dvh;
}

main {
  grid-area: main;
  overflow: auto;
}

@media (max-width: 700px) {
  .shell {
    grid-template: "main" minmax(0, 1fr) "footer" auto "rail" auto / minmax(0, 1fr);
  }
}
</style>
