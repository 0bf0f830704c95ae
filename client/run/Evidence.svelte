<script lang="ts">
import type { LoopKind } from '../../stream/assess/loops.ts';
import type { StepRecord } from '../../stream/events.ts';
import type { RunReport } from '../../stream/report.ts';
import { describeAction, REASON_WORDS } from '../../stream/wording.ts';
import Badge from '../parts/Badge.svelte';
import ClassBadge from '../parts/ClassBadge.svelte';

const LOOP_WORDS: Record<LoopKind, string> = {
  stuck: 'Stuck: these steps leave the screen as it was.',
  cycle: 'A cycle: these steps go round the same screens and show nothing new.',
  pileup: 'A pile-up: each round only adds more of the same.',
};

const { run, step }: { run: RunReport; step: StepRecord } = $props();
const { index, evidence } = $derived(step);

const loop = $derived(run.loops.find(({ from, to }) => index >= from && index <= to));
const nearest = $derived(evidence.match?.nearest);
const isCompared = $derived(run.task !== null && step.action.type !== 'complete');

/** A row without a value is left out. */
const rows = $derived({
  Thought: step.thought,
  Actions: step.actions.length > 1 && step.actions.map(describeAction).join(', '),
  Expected:
    isCompared &&
    (evidence.expected.map((to) => `${step.from} → ${to}`).join('\n') || 'no task edge starts here'),
  Observed: isCompared && `${step.from ?? 'unknown screen'} → ${step.to ?? 'unknown screen'}`,
  Edge: evidence.edge,
  Match:
    nearest &&
    `${nearest.state}, ${Math.round(nearest.similarity * 100)}% alike${step.to ? '' : ': too little'}`,
  View: evidence.viewChanged !== null && (evidence.viewChanged ? 'changed' : 'did not change'),
  Screen:
    step.action.type !== 'complete' && evidence.screen !== 'readable' && (evidence.fault ?? evidence.screen),
  Judged: evidence.judgedPicture !== step.after && 'by the screen that the following waits revealed',
  Strayed:
    evidence.strayedAt !== null &&
    `at step ${evidence.strayedAt}${step.recovery ? ', and recovered here' : ''}`,
  Inferred: step.inferred && 'from a screenshot more than this agent usually takes',
  Alarm: run.alarms.flatMap((alarm) => (alarm.step === index ? alarm.message : [])).join('\n'),
});
</script>

<div class="row">
  <h2>Step {index}</h2>
  <ClassBadge of={step.label} />
  {#if step.recovery}
    <Badge word="Recovery" tone="accent" />
  {/if}
  {#if loop}
    <ClassBadge of="loop" />
  {/if}
</div>
<p>{REASON_WORDS[step.reason]}</p>
{#if loop}
  <p class="loop" data-tone="loop">
    {LOOP_WORDS[loop.kind]}
    Steps {loop.from}–{loop.to}, detected at step {loop.detectedAt}.
  </p>
{/if}
<dl>
  {#each Object.entries(rows).filter(([, value]) => value) as [name, value] (name)}
    <dt class="muted">{name}</dt>
    <dd>{value}</dd>
  {/each}
</dl>

<style>
.loop {
  padding: 0.45rem 0.7rem;
  border-radius: 0.45rem;
  background: var(--wash);
}

dl {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  gap: 0.3rem 0.9rem;
}

dd {
  white-space: pre-line;
  overflow-wrap: anywhere;
}
</style>
