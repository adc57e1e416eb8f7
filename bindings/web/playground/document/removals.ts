// What goes with a thing that is removed, in words for the question that comes first.
import { allTransitions, descendants, subtrees, treeParameters } from './graph.js';
import type { Graph, Layer, State, Tree } from './graph.js';
import type { TakeJson } from './project.js';

/** Nothing for none. */
export const counted = (count: number, noun: string): string[] =>
  count ? [`${count} ${noun}${count > 1 ? 's' : ''}`] : [];

export const listed = (items: string[]): string => new Intl.ListFormat('en-GB').format(items);

export const clipsIn = (tree: Tree | undefined): number =>
  subtrees(tree).flatMap(({ children }) => children!.filter((child) => !child.children)).length;

export const contentsOfLayer = (layer: Layer): string[] => [
  ...counted(descendants(layer).length, 'state'),
  ...counted(allTransitions(layer).filter(({ transition }) => transition.from !== 'START').length, 'transition'),
  ...(layer.mask ? ['a mask'] : []),
];

/** What a state plays, if that is more than one clip. */
export const mixOf = ({ blendTree, variations }: State): string[] => [
  ...(clipsIn(blendTree) > 1 ? [`a blend tree of ${clipsIn(blendTree)} clips`] : []),
  ...counted(variations?.length ?? 0, 'variation'),
];

export function contentsOfState(layer: Layer, state: State): string[] {
  const names = [state, ...descendants(state)].map(({ name }) => name);
  const links = allTransitions(layer).filter(
    ({ transition: { from, to } }) => from !== 'START' && (names.includes(from) || names.includes(to)),
  );
  return [...counted(names.length - 1, 'state'), ...mixOf(state), ...counted(links.length, 'transition')];
}

export function usersOfParameter({ layers }: Graph, { script = [] }: TakeJson, name: string): string[] {
  const states = layers.flatMap(descendants);
  const conditions = layers.flatMap(allTransitions).flatMap(({ transition }) => transition.conditions ?? []);
  const count = (noun: string, uses: unknown[]) => counted(uses.flat().filter((each) => each === name).length, noun);
  return [
    ...count(
      'condition',
      conditions.map(({ parameterName }) => parameterName),
    ),
    ...count('blend tree', states.flatMap(({ blendTree }) => subtrees(blendTree)).map(treeParameters)),
    ...count(
      'state',
      states.map(({ speedParameter, timeParameter }) => [speedParameter, timeParameter]),
    ),
    ...count(
      'layer',
      layers.map(({ weightParameter, targets }) => [weightParameter, ...Object.values(targets ?? {})]),
    ),
    ...count(
      'command',
      script.map(({ parameter }) => parameter),
    ),
  ];
}
