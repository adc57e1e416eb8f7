import { times } from './wasm/heap.js';
import type { Runtime } from './wasm/runtime.js';

/** A sub-machine: a named group of a layer's states. */
export interface Group {
  name: string;
  /** The group that it lies in. */
  parent: string | null;
  tags: string[];
  /** Those that lie directly in it. */
  states: string[];
  /** Where entering it leads while no condition says otherwise. */
  defaultState: string;
}

/** @internal The tags of a state or a group. */
export function readTags({ heap }: Runtime, { tags, tagCount }: { tags: number; tagCount: number }): string[] {
  return times(tagCount, (tag) => heap.text(heap.address(tags + 4 * tag))!);
}

/** @internal */
export function readGroups(runtime: Runtime, graph: number, layer: number): Group[] {
  const { c, heap } = runtime;
  const states = times(c.sinew_graph_state_count(graph, layer), (state) => c.sinew_graph_state(graph, layer, state, 0));
  return times(c.sinew_graph_group_count(graph, layer), (index) => {
    const group = c.sinew_graph_group(graph, layer, index, heap.result);
    return {
      name: group.name!,
      parent: group.parent,
      tags: readTags(runtime, group),
      states: states.filter((state) => state.group === group.name).map((state) => state.name!),
      defaultState: states[heap.address(heap.result)].name!,
    };
  });
}
