<script lang="ts">
import Placeholder from '../parts/Placeholder.svelte';
</script>

<Placeholder
  title="No graphs yet"
  text="A graph names an app's screens and the actions between them, so that steps can be labelled. Loop alarms need none. Put graph files in a folder, and start the monitor with:"
>
  <code>stepwatch serve --graphs FOLDER</code>
</Placeholder>
