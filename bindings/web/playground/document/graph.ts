// A graph as the editor sees it: the file's own objects, in the array form. Keys that are not listed here ride along.
import type { MaskEntry } from 'sinew/studio';

export type Json = Record<string, unknown>;
export type MaskJson = Record<string, MaskEntry>;

export interface Parameter {
  name: string;
  type: string;
  value?: number | boolean;
  lapse?: number;
  smoothing?: number;
}

export interface Condition {
  parameterName: string;
  predicate: string;
  value: number | boolean;
}

export interface Transition {
  from: string;
  to: string;
  time?: number;
  easing?: string;
  inertial?: boolean;
  exitTime?: number;
  window?: [number, number];
  interrupt?: boolean;
  onExit?: boolean;
  transitionOffset?: number;
  priority?: number;
  interruptionSource?: string;
  toSelf?: boolean;
  conditions?: Condition[];
}

export interface Tree {
  type?: string;
  parameter?: string;
  parameters?: string[];
  children?: Child[];
  syncAnimations?: boolean;
}

export interface Child extends Tree {
  name?: string;
  clip?: string | null;
  point?: number | [number, number];
  speed?: number;
}

/** A layer or a group. */
export interface Machine {
  name: string;
  states?: State[];
  transitions?: Transition[];
}

/** One with `states` is a group. START, ANY and END are listed only to give them a position. */
export interface State extends Machine {
  clip?: string | null;
  blendTree?: Tree;
  variations?: unknown[];
  pose?: boolean;
  speed?: number;
  loop?: boolean;
  mirror?: boolean;
  speedParameter?: string;
  timeParameter?: string;
  tags?: string[];
  defaultState?: boolean;
  posX?: number;
  posY?: number;
}

export interface Layer extends Machine {
  weight?: number;
  weightParameter?: string;
  targets?: Record<string, string>;
  blendType?: string;
  mask?: MaskJson | null;
  referenceClip?: string;
}

export interface ClipEvent {
  name: string;
  time: number;
  endTime?: number;
  number?: number;
  string?: string;
}

/** An entry of `clips`. */
export interface ClipSource {
  file?: string;
  name?: string;
  clip?: string | number;
  scale?: number;
  retarget?: boolean | { humanoid?: Json | string; contacts?: boolean | Json };
  mirror?: boolean | Json;
  inPlace?: boolean | Json;
  closeLoop?: boolean | Json;
  from?: number;
  to?: number;
}

/** What graphs and takes both may say of clips. */
export interface ClipHolder {
  clips?: (string | ClipSource)[];
  events?: Record<string, ClipEvent[]>;
}

export interface Graph extends ClipHolder {
  layers: Layer[];
  parameters: Parameter[];
}

/** A transition, by the group that lists it (null for the layer) and its place in that list. */
export interface TransitionKey {
  owner: string | null;
  index: number;
}

export const ROUTERS = ['START', 'ANY', 'END'];

export const isRouter = (name: string): boolean => ROUTERS.includes(name);
export const isObject = (value: unknown): value is Json =>
  !!value && typeof value === 'object' && !Array.isArray(value);
export const members = (machine: Machine): State[] => (machine.states ?? []).filter(({ name }) => !isRouter(name));

/** In a value from a fixed list, a file may vary the letter case and the separators. */
export const spelling = (value: unknown): string => `${value}`.toUpperCase().replace(/[-_ ]/g, '');
export const isNumeric = ({ type }: Parameter): boolean => ['FLOAT', 'INTEGER'].includes(spelling(type));
export const isTrigger = ({ type }: Parameter): boolean => spelling(type) === 'TRIGGER';

/** Every state and group within, at all depths. */
export const descendants = (machine: Machine): State[] =>
  members(machine).flatMap((state) => [state, ...descendants(state)]);

export const machines = (layer: Layer): Machine[] => [layer, ...descendants(layer).filter((state) => state.states)];
export const findState = (layer: Layer, name: string): State | undefined =>
  descendants(layer).find((state) => state.name === name);
export const findMachine = (layer: Layer, group: string | null): Machine =>
  (group !== null && descendants(layer).find((state) => state.name === group && state.states)) || layer;

/** The groups that hold a state, from the outermost. */
export function groupsAround(machine: Machine, name: string): State[] {
  const holder = members(machine).find((state) => descendants(state).some((inner) => inner.name === name));
  return holder ? [holder, ...groupsAround(holder, name)] : [];
}

export const allTransitions = (layer: Layer): (TransitionKey & { transition: Transition })[] =>
  machines(layer).flatMap((machine) =>
    (machine.transitions ?? []).map((transition, index) => ({
      owner: machine === layer ? null : machine.name,
      index,
      transition,
    })),
  );

export const findTransition = (layer: Layer, { owner, index }: TransitionKey): Transition | undefined =>
  findMachine(layer, owner).transitions?.[index];

/** Where a machine starts while no condition says otherwise. */
export function firstState(machine: Machine): string | undefined {
  const start = machine.transitions?.find(({ from, conditions }) => from === 'START' && !conditions?.length);
  return start?.to ?? (members(machine).find((state) => state.defaultState) ?? members(machine)[0])?.name;
}

export const subtrees = (tree: Tree | undefined): Tree[] =>
  tree?.children ? [tree, ...tree.children.flatMap(subtrees)] : [];
export const treeParameters = (tree: Tree): string[] => tree.parameters ?? (tree.parameter ? [tree.parameter] : []);

/** The values at which a parameter makes a difference, since a graph states no ranges. */
export function landmarks(graph: Graph, name: string): { points: number[]; thresholds: number[] } {
  const trees = graph.layers.flatMap(descendants).flatMap((state) => subtrees(state.blendTree));
  const points = trees.flatMap((tree) => {
    const axis = treeParameters(tree).indexOf(name);
    return tree.children!.map(({ point }) => [point].flat()[axis] ?? NaN);
  });
  const thresholds = graph.layers
    .flatMap(allTransitions)
    .flatMap(({ transition }) => transition.conditions ?? [])
    .filter(({ parameterName }) => parameterName === name)
    .map(({ value }) => Number(value));
  return { points: points.filter(Number.isFinite), thresholds: thresholds.filter(Number.isFinite) };
}

export function freeName(wanted: string, taken: readonly string[]): string {
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) name = `${wanted} ${number}`;
  return name;
}
