// Edits that also move the selection.
import { addState, addTransition, removeState } from '../../document/edits.js';
import { unfold } from '../../document/forms.js';
import { findMachine, findState, findTransition, isRouter, type Layer, type State } from '../../document/graph.js';
import { editLayer, editor, select } from '../../work/store.js';
import { pin, positionsOf } from './layout.js';

/** A change to the transitions would lay the canvas out afresh under the pointer, so its positions are written first. */
function editInPlace(change: (layer: Layer) => void): void {
  const { project, layer: index, group } = editor();
  const layer = unfold(project!.graph).layers[index];
  const positions = positionsOf(layer, findMachine(layer, group));
  editLayer((draft) => {
    pin(findMachine(draft, group), positions);
    change(draft);
  });
}

export function newState(group: string | null, state: State): void {
  let name = state.name;
  editLayer((layer) => (name = addState(layer, group, state)));
  select({ state: name });
}

export function connect(from: string, to: string): void {
  if (to === 'START' || to === 'ANY' || from === 'END' || (from === 'START' && to === 'END')) return;
  let transition;
  editInPlace((layer) => {
    const machine = findMachine(layer, editor().group);
    transition = addTransition(layer, machine === layer ? null : machine.name, from, to);
  });
  select({ transition });
}

export function removeSelected(): void {
  const { state, transition } = editor();
  if (!transition && (state === undefined || isRouter(state))) return;
  editInPlace((layer) => {
    if (state !== undefined && findState(layer, state)) removeState(layer, state);
    if (transition && findTransition(layer, transition))
      findMachine(layer, transition.owner).transitions!.splice(transition.index, 1);
  });
  select({});
}
