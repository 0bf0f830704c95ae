<script lang="ts">
import type { StepRecord } from '../../stream/events.ts';
import type { Region } from '../../stream/screens/grey.ts';
import { pictureUrl } from '../live/api.ts';
import Screen from '../parts/Screen.svelte';

const { step, setAside }: { step: StepRecord; setAside: Region[] } = $props();

const WIDTH_PX = 360;

const sides = $derived([
  { name: 'Before', picture: step.before, marks: step },
  { name: 'After', picture: step.evidence.judgedPicture, marks: undefined },
]);
</script>

<section aria-label="Set aside">
  <h3>
    Did anything change?
    <span class="muted"
      >{step.evidence.viewChanged ? 'Yes, outside the shaded parts' : 'Only the shaded parts'}</span
    >
  </h3>
  <div class="pictures">
    {#each sides as { name, picture, marks } (name)}
      <figure>
        <div class="frame">
          <Screen
            src={picture && pictureUrl(picture, WIDTH_PX)}
            alt="{name} this step"
            {marks}
            shaded={setAside}
          />
        </div>
        <figcaption>{name}</figcaption>
      </figure>
    {/each}
    <p class="muted">
      The shaded parts were set aside. They move or pass by themselves, as a video, a countdown or a toast
      does, so they are no sign of progress.
    </p>
  </div>
</section>

<style>
section {
  display: grid;
  gap: 0.4rem;
}

h3 span {
  font-weight: 400;
}

.pictures {
  display: grid;
  grid-template-columns: repeat(3, minmax(0, 9rem));
  gap: 0.3rem;
  font-size: 0.75rem;
}

figure,
p {
  margin: 0;
  padding: 0.3rem;
}

.frame {
  height: 14rem;
  margin-bottom: 0.25rem;
}

figcaption {
  font-weight: 600;
  text-align: center;
}
</style>
