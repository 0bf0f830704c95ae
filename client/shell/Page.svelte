<script lang="ts">
import ActivityPage from '../activity/ActivityPage.svelte';
import AlertsPage from '../alerts/AlertsPage.svelte';
import AuditPage from '../audit/AuditPage.svelte';
import BatchList from '../compare/BatchList.svelte';
import ComparePage from '../compare/ComparePage.svelte';
import FleetPage from '../fleet/FleetPage.svelte';
import GraphList from '../library/GraphList.svelte';
import { messageOf } from '../live/api.ts';
import Placeholder from '../parts/Placeholder.svelte';
import PhonePage from '../phone/PhonePage.svelte';
import ReviewPage from '../review/ReviewPage.svelte';
import RunPage from '../run/RunPage.svelte';
import RunList from '../runs/RunList.svelte';
import SuitePage from '../suite/SuitePage.svelte';
import Wall from '../wall/Wall.svelte';
import { route } from './route.svelte.ts';

const [, section, encodedId] = $derived(route.path.split('/'));
const id = $derived(new URLSearchParams(`id=${encodedId ?? ''}`).get('id'));
</script>

{#key route.path}
  {#if !section}
    <Wall />
  {:else if section === 'runs'}
    {#if id}
      <RunPage {id} />
    {:else}
      <RunList />
    {/if}
  {:else if (section === 'graphs' || section === 'explorations') && id}
    <!-- The drawing library is large, and only these pages need it. -->
    {#await section === 'graphs'
      ? import('../graph/GraphPage.svelte')
      : import('../explore/ExplorationPage.svelte') then { default: Drawn }}
      <Drawn {id} />
    {:catch error}
      <Placeholder
        title="The graph view could not be loaded"
        text={`${messageOf(error)}. Reload the page.`}
      />
    {/await}
  {:else if section === 'graphs'}
    <GraphList />
  {:else if section === 'compare'}
    {#if ['batch', 'candidate', 'all'].some((name) => route.param(name))}
      <ComparePage />
    {:else}
      <BatchList />
    {/if}
  {:else if section === 'suites' && id}
    <SuitePage name={id} />
  {:else if section === 'review'}
    <ReviewPage />
  {:else if section === 'fleet'}
    <FleetPage />
  {:else if section === 'alerts'}
    <AlertsPage />
  {:else if section === 'activity'}
    <ActivityPage />
  {:else if section === 'audits' && id}
    <AuditPage {id} />
  {:else if section === 'phones' && id}
    <PhonePage serial={id} />
  {:else}
    <Placeholder title="There is no such page"><a href="/">Go to the live wall</a></Placeholder>
  {/if}
{/key}
