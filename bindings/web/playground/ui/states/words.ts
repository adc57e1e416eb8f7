// Transitions and states in a few words, and the library's verdict on a transition.
import { useMemo } from 'react';
import type { Decision } from 'sinew/studio';
import { allTransitions, groupsAround, members, spelling, type Condition, type Layer } from '../../document/graph.js';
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

/** A name in lines that fit a node or a plot's label, broken after spaces and punctuation where it has them. */
export const linesOf = (text: string): string[] => text.match(/.{1,18}$|.{1,17}[ _.|:/-]|.{1,17}/gsu) ?? [];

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

/** A layer's transitions, less those from the ANY of a group that a state is not in. An inner group's come first. */
export function transitionsAround(layer: Layer, state: string): ReturnType<typeof allTransitions> {
  const around = [null, ...groupsAround(layer, state).map(({ name }) => name)];
  const depth = ({ owner, transition }: ReturnType<typeof allTransitions>[number]) =>
    transition.from === 'ANY' ? around.indexOf(owner) : around.length;
  return allTransitions(layer)
    .filter((link) => depth(link) >= 0)
    .sort((a, b) => depth(b) - depth(a) || (a.transition.priority ?? 0) - (b.transition.priority ?? 0));
}

/** Why a transition is or is not being taken, if it could leave the active state. */
export function useVerdict(layer: Layer, transition: Transition): Decision['reason'] | undefined {
  const { from, to } = transition;
  const state = useLive(({ layers }) => layers.get(layer.name)?.state ?? 'START');
  // Decisions name only their ends, so those with the same ends are told apart by the order in which they are tried.
  const rank = useMemo(() => {
    const twins = transitionsAround(layer, state).filter(
      (each) => each.transition.from === from && each.transition.to === to,
    );
    return twins.findIndex((each) => each.transition === transition);
  }, [layer, state, transition]);
  return useLive(({ decisions }) => {
    return decisions.filter((each) => each.layer === layer.name && each.from === from && each.to === to)[rank]?.reason;
  });
}
