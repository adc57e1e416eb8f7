// The values at which a graph's parameters make a difference, since a graph states no ranges.
import * as t from '../generated/types.js';
import type { StudioRuntime } from './runtime.js';

/** For one parameter: where its blend trees have children, and what conditions compare it with. */
export interface Landmarks {
  points: number[];
  thresholds: number[];
}

/** @internal */
export function findLandmarks({ c, heap }: StudioRuntime, graph: number): Map<string, Landmarks> {
  const found = new Map<string, Landmarks>();
  const add = (parameter: string | null, kind: keyof Landmarks, value: number) => {
    if (parameter === null) return;
    if (!found.has(parameter)) found.set(parameter, { points: [], thresholds: [] });
    found.get(parameter)![kind].push(value);
  };
  const addPoints = (layer: number, state: number, child: number) =>
    heap.scope(() => {
      const parentIndex = heap.temporary(4);
      const { point } = c.sinew_graph_child(graph, layer, state, child, parentIndex, 0);
      const parent = heap.address(parentIndex) | 0;
      const tree =
        parent < 0
          ? c.sinew_graph_state(graph, layer, state, 0)
          : c.sinew_graph_child(graph, layer, state, parent, 0, 0);
      add(tree.parameterX, 'points', point[0]);
      add(tree.parameterY, 'points', point[1]);
    });
  for (let layer = 0; layer < c.sinew_graph_layer_count(graph); layer++) {
    for (let state = 0; state < c.sinew_graph_state_count(graph, layer); state++) {
      for (let child = 0; child < c.sinew_graph_child_count(graph, layer, state); child++)
        addPoints(layer, state, child);
    }
    for (let transition = 0; transition < c.sinew_graph_transition_count(graph, layer); transition++) {
      const { conditions, conditionCount } = c.sinew_graph_transition(graph, layer, transition);
      for (let i = 0; i < conditionCount; i++) {
        const { parameter, value } = heap.read(t.sinew_condition, conditions + i * t.sinew_condition.size);
        add(parameter, 'thresholds', value);
      }
    }
  }
  return found;
}
