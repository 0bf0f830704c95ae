<script lang="ts">
import { explainState } from '../../stream/wording.ts';
import { pictureUrl } from '../live/api.ts';
import { feed } from '../live/feed.svelte.ts';
import type { Station } from '../live/fleet.svelte.ts';
import Screen from './Screen.svelte';

const PREVIEW_MS = 10_000;
const WIDTH_PX = 480;

/** A run's newest screenshot or, between runs, a preview that is refreshed while it can be seen. */
const { station }: { station: Station } = $props();
const { device, run } = $derived(station);

let previewedAt = $state(Date.now());
let isVisible = false;

const isOnline = $derived(device.state === 'device');
const wantsPreview = $derived(isOnline && !device.run);
const preview = $derived(`/api/devices/${encodeURIComponent(device.serial)}/screen?at=${previewedAt}`);
const src = $derived(
  wantsPreview ? preview : isOnline && run?.picture ? pictureUrl(run.picture, WIDTH_PX) : null,
);

$effect(() => {
  if (!wantsPreview || !feed.isLive) return undefined;
  const timer = setInterval(() => {
    if (isVisible && !document.hidden) previewedAt = Date.now();
  }, PREVIEW_MS);
  return () => {
    clearInterval(timer);
    previewedAt = Date.now();
  };
});

function watchVisibility(element: Element): () => void {
  const observer = new IntersectionObserver((entries) => {
    isVisible = entries.at(-1)?.isIntersecting ?? false;
  });
  observer.observe(element);
  return () => observer.disconnect();
}
</script>

<div {@attach watchVisibility}>
  <Screen
    {src}
    alt="The screen of {device.serial}"
    absent={isOnline ? 'No picture yet' : `${explainState(device.state)}.`}
  />
</div>

<style>
div {
  height: 100%;
}
</style>
