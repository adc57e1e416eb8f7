// Transitions and states in a few words, and the library's verdict on a transition.
import type { Decision } from 'sinew/studio';
import { allTransitions, members, spelling, type Condition, type Layer } from '../../document/graph.js';
import type { State, Transition } from '../../document/graph.js';
import { useLive } from '../../play/live.js';

export const PREDICATES = {
  EQUAL_TO: '=',
  NOT_EQUAL_TO: '≠',
  LESS_THAN: '<',
  LESS_THAN_EQUAL_TO: '≤',
  GREATER_THAN: '>',
  GREATER_THAN_EQUAL_TO: '≥',
};

export const TREE_TYPES = {
  '1D': '1D',
  '2D_CARTESIAN': '2D, by position',
  '2D_DIRECTIONAL': '2D, by direction',
  DIRECT: 'Direct',
};

function conditionInWords({ parameterName, predicate, value }: Condition): string {
  const sign = Object.entries(PREDICATES).find(([name]) => spelling(name) === spelling(predicate))?.[1] ?? '?';
  if (typeof value !== 'boolean') return `${parameterName} ${sign} ${value}`;
  return value === (sign === '=') ? parameterName : `not ${parameterName}`;
}

export function transitionInWords({ conditions, exitTime, window }: Transition): string {
  const percent = (progress: number) => `${Math.round(100 * progress)}%`;
  const timing = Array.isArray(window) ? [window.map(percent).join('–')] : exitTime ? [`at ${percent(exitTime)}`] : [];
  return [...(conditions ?? []).filter((each) => each.parameterName).map(conditionInWords), ...timing].join(', ');
}

export function stateInWords(state: State): string {
  if (state.states) return `Group of ${members(state).length}`;
  if (state.blendTree) return `Blend of ${state.blendTree.children?.length ?? 0}`;
  if (state.variations) return `One of ${state.variations.length}`;
  if (state.pose) return 'A pose from the game';
  if (state.clip === null) return 'Plays nothing';
  return [state.clip, state.loop === false ? 'once' : 'loops'].filter(Boolean).join(', ');
}

/** Why a transition is or is not being taken, if it could leave the active state. */
export function useVerdict(layer: Layer, transition: Transition): Decision['reason'] | undefined {
  const { from, to } = transition;
  // Decisions name only their ends. Those with the same ends come by priority, and then as written.
  const twins = allTransitions(layer)
    .filter((each) => each.transition.from === from && each.transition.to === to)
    .sort((a, b) => (a.transition.priority ?? 0) - (b.transition.priority ?? 0));
  const rank = twins.findIndex((each) => each.transition === transition);
  return useLive(({ decisions }) => {
    return decisions.filter((each) => each.layer === layer.name && each.from === from && each.to === to)[rank]?.reason;
  });
}
