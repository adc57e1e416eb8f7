// Edits that also move the selection.
import { addState, addTransition, removeState } from '../../document/edits.js';
import { unfold } from '../../document/forms.js';
import { findMachine, findState, findTransition, type Layer, type State } from '../../document/graph.js';
import { idleAmong } from '../../document/project.js';
import { contentsOfState } from '../../document/removals.js';
import { setTreeType } from '../../document/trees.js';
import { editLayer, editor, goTo, removeAsking, select } from '../../work/store.js';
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
  goTo({ layer: editor().layer, state: name });
}

/** A 1D tree, which starts with the idle. */
export function newTree(group: string | null, clips: string[]): void {
  let name;
  editLayer((layer, graph) => {
    const blendTree = { children: [{ name: idleAmong(clips) ?? 'Clip' }] };
    setTreeType(graph, blendTree, '1D');
    name = addState(layer, group, { name: 'Blend', blendTree });
  });
  goTo({ layer: editor().layer, state: name });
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

export async function removeSelected(): Promise<void> {
  const { project, layer: index, state: name, transition } = editor();
  const layer = unfold(project!.graph).layers[index];
  const state = name === undefined ? undefined : findState(layer, name);
  const remove = (change: (draft: Layer) => void) => (editInPlace(change), select({}));
  if (state)
    await removeAsking(`the ${state.states ? 'group' : 'state'} ${name}`, contentsOfState(layer, state), () =>
      remove((draft) => removeState(draft, state.name)),
    );
  else if (transition && findTransition(layer, transition))
    remove((draft) => findMachine(draft, transition.owner).transitions!.splice(transition.index, 1));
}
