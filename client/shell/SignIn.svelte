<script lang="ts">
import Placeholder from '../parts/Placeholder.svelte';
import { route } from './route.svelte.ts';
</script>

<Placeholder
  title={route.param('token') ? 'That token is not right' : 'This console needs its token'}
  text="Open the link that Stepwatch printed when it started, or paste the token from that link."
>
  <form class="row" method="get">
    <input class="field" type="password" name="token" aria-label="Token" autocomplete="off" required>
    <button class="button" type="submit" data-tone="accent">Open</button>
  </form>
</Placeholder>
