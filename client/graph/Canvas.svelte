<script lang="ts">
import '@xyflow/svelte/dist/base.css';
import { Maximize } from '@lucide/svelte';
import { Background, Panel, SvelteFlow, useSvelteFlow } from '@xyflow/svelte';
import { shortcuts } from '../shell/keys.ts';
import type { Drawing } from './drawing.ts';
import MoveLine from './MoveLine.svelte';
import StateCard from './StateCard.svelte';

const FIT = { padding: 32, maxZoom: 1.4 };

const { drawing, onselect }: { drawing: Drawing; onselect: (state: string) => void } = $props();

const { fitView } = useSvelteFlow();

/** It opens on the task and the run. */
function fitPath(): void {
  void fitView({ ...FIT, nodes: drawing.nodes.filter(({ data }) => !data.isAside) });
}
</script>

<svelte:window onkeydown={shortcuts({ f: () => fitView(FIT) })} />

<SvelteFlow
  nodes={drawing.nodes}
  edges={drawing.edges}
  nodeTypes={{ state: StateCard }}
  edgeTypes={{ move: MoveLine }}
  oninit={fitPath}
  minZoom={0.1}
  nodesDraggable={false}
  nodesConnectable={false}
  nodesFocusable={false}
  edgesFocusable={false}
  elementsSelectable={false}
  deleteKey={null}
  onnodeclick={({ node }) => onselect(node.data.state)}
>
  <Background bgColor="var(--panel)" patternColor="var(--line)" />
  <Panel position="top-right">
    <button class="button" type="button" onclick={() => fitView(FIT)}><Maximize size="0.9rem" />Fit</button>
  </Panel>
</SvelteFlow>
