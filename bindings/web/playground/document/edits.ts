// Changes that reach several places in a graph. Each works on a draft.
import { allTransitions, descendants, findMachine, findState, freeName, groupsAround, machines } from './graph.js';
import { members, ROUTERS, subtrees, type Graph, type Layer, type Machine, type State } from './graph.js';
import type { Transition, TransitionKey } from './graph.js';
import type { TakeJson } from './project.js';

export const NEW_EXIT_TIME = 0.9;

/** Sets a key, or leaves it out for `undefined`. */
export function put<T extends object, Key extends keyof T>(holder: T, key: Key, value: T[Key] | undefined): void {
  if (value === undefined) delete holder[key];
  else holder[key] = value;
}

export const takenNames = (layer: Layer): string[] => [...ROUTERS, ...descendants(layer).map(({ name }) => name)];

export function startAt(machine: Machine, name: string): void {
  for (const state of members(machine)) delete state.defaultState;
  const start = machine.transitions?.find(({ from, conditions }) => from === 'START' && !conditions?.length);
  if (start) start.to = name;
  else (machine.transitions ??= []).push({ from: 'START', to: name });
}

/** Gives the name that it got. A machine starts at the first state that it is given. */
export function addState(layer: Layer, group: string | null, state: State): string {
  const machine = findMachine(layer, group);
  const name = freeName(state.name, takenNames(layer));
  const added = { ...state, name };
  if (added.clip === name) delete added.clip;
  if (!members(machine).length) startAt(machine, name);
  (machine.states ??= []).push(added);
  return name;
}

export function addTransition(layer: Layer, owner: string | null, from: string, to: string): TransitionKey {
  const machine = findMachine(layer, owner);
  const transitions = (machine.transitions ??= []);
  if (from === 'START' && owner === null) {
    startAt(machine, to);
    return { owner, index: transitions.findIndex((each) => each.from === from && each.to === to) };
  }
  // With neither a condition nor an exit time it would be taken at once, so it waits for the clip's end.
  const transition: Transition = from === 'START' ? { from, to } : { from, to, time: 0.2, exitTime: NEW_EXIT_TIME };
  if (from === to) transition.toSelf = true;
  return { owner, index: transitions.push(transition) - 1 };
}

const holderOf = (layer: Layer, name: string): Machine => groupsAround(layer, name).at(-1) ?? layer;

export function removeState(layer: Layer, name: string): void {
  const state = findState(layer, name)!;
  const holder = holderOf(layer, name);
  const gone = [state, ...descendants(state)].map((each) => each.name);
  holder.states = holder.states!.filter((each) => each.name !== name);
  for (const machine of machines(layer))
    machine.transitions &&= machine.transitions.filter(({ from, to }) => !gone.includes(from) && !gone.includes(to));
}

/** Transitions keep leading to it, since names hold for the whole layer. */
export function moveState(layer: Layer, name: string, group: string | null): void {
  const state = findState(layer, name)!;
  const holder = holderOf(layer, name);
  holder.states = holder.states!.filter((each) => each.name !== name);
  if (holder !== layer)
    holder.transitions &&= holder.transitions.filter(({ from, to }) => from !== 'START' || to !== name);
  delete state.posX;
  delete state.posY;
  findMachine(layer, group).states!.push(state);
}

/** Puts a new group in a state's place, with the state in it. Gives the group's name. */
export function groupState(layer: Layer, name: string): string {
  const { posX, posY } = findState(layer, name)!;
  const group: State = { name: freeName('Group', takenNames(layer)), states: [] };
  if (posX !== undefined) Object.assign(group, { posX, posY });
  const holder = holderOf(layer, name);
  holder.states!.splice(
    holder.states!.findIndex((each) => each.name === name),
    0,
    group,
  );
  for (const transition of holder.transitions ?? [])
    if (transition.from === 'START' && transition.to === name) transition.to = group.name;
  moveState(layer, name, group.name);
  startAt(group, name);
  return group.name;
}

function renameInScript(
  take: TakeJson,
  key: string,
  from: string,
  to: string,
  within?: (layer: unknown) => boolean,
): void {
  for (const command of take.script ?? [])
    if (command[key] === from && (within?.(command.layer) ?? true)) command[key] = to;
}

export function renameState(graph: Graph, take: TakeJson, layer: Layer, from: string, to: string): void {
  const state = findState(layer, from)!;
  // A state plays the clip of its own name unless it says otherwise.
  if (state.clip === undefined && !(state.states || state.blendTree || state.variations || state.pose))
    state.clip = from;
  state.name = to;
  if (state.clip === to) delete state.clip;
  for (const { transition } of allTransitions(layer)) {
    if (transition.from === from) transition.from = to;
    if (transition.to === from) transition.to = to;
  }
  renameInScript(take, 'state', from, to, (name) => (name ?? graph.layers[0].name) === layer.name);
}

export function renameLayer(take: TakeJson, layer: Layer, to: string): void {
  renameInScript(take, 'layer', layer.name, to);
  layer.name = to;
}

export function renameParameter(graph: Graph, take: TakeJson, from: string, to: string): void {
  const rename = <T extends object>(holder: T | undefined, ...keys: (keyof T)[]): void => {
    for (const key of keys) if (holder?.[key] === from) holder[key] = to as T[keyof T];
  };
  for (const parameter of graph.parameters) rename(parameter, 'name');
  for (const layer of graph.layers) {
    rename(layer, 'weightParameter');
    rename(layer.targets, ...Object.keys(layer.targets ?? {}));
    for (const { transition } of allTransitions(layer))
      for (const condition of transition.conditions ?? []) rename(condition, 'parameterName');
    for (const state of descendants(layer)) {
      rename(state, 'speedParameter', 'timeParameter');
      for (const tree of subtrees(state.blendTree)) {
        rename(tree, 'parameter');
        rename(tree.parameters, ...(tree.parameters?.keys() ?? []));
      }
    }
  }
  renameInScript(take, 'parameter', from, to);
}

export function addParameter(graph: Graph, wanted: string, type: string): string {
  const taken = graph.parameters.map(({ name }) => name);
  const name = freeName(wanted, taken);
  graph.parameters.push({ name, type, value: type === 'FLOAT' || type === 'INTEGER' ? 0 : false });
  return name;
}
