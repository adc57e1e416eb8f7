// Where the nodes of a layer or a group lie. A file's own positions are kept; the rest are found.
import { Graph, layout } from '@dagrejs/dagre';
import { allTransitions, descendants, firstState, isRouter, members, ROUTERS } from '../../document/graph.js';
import type { Layer, Machine, State, Transition, TransitionKey } from '../../document/graph.js';
import { linesOf, stateInWords } from './words.js';

export interface Position {
  x: number;
  y: number;
}

export interface Box extends Position {
  width: number;
  height: number;
}

/** A transition, between the nodes that stand for its ends on this canvas. */
export interface Link extends TransitionKey {
  transition: Transition;
  source: string;
  target: string;
}

const STEP = { x: 280, y: 120 };
const ROUTER_STEP = 130;
/** Above this many links, only those that first reach a state shape the layout, which keeps it quick. */
const MOST_LINKS_LAID_OUT = 40;
/** Of the nodes without transitions. */
const LONGEST_ROW = 8;

/** A node is as tall as its whole name needs. START, ANY and END have no state. */
export function sizeOf(state: State | undefined): Omit<Box, keyof Position> {
  if (!state) return { width: 76, height: 32 };
  return { width: 164, height: Math.max(52, 14 + 14 * [state.name, stateInWords(state)].flatMap(linesOf).length) };
}

/** The transitions with both ends in a machine. One to a state in an inner group is drawn to that group. */
function linksIn(layer: Layer, machine: Machine): Link[] {
  const nodes = new Map(
    members(machine).flatMap((member) => [member, ...descendants(member)].map(({ name }) => [name, member.name])),
  );
  const own = machine === layer ? null : machine.name;
  return allTransitions(layer).flatMap((link) => {
    const { from, to } = link.transition;
    const nodeOf = (name: string) => (isRouter(name) ? (link.owner === own ? name : undefined) : nodes.get(name));
    const [source, target] = [nodeOf(from), nodeOf(to)];
    if (source === undefined || target === undefined) return [];
    return source === target && (from !== source || to !== target) ? [] : [{ ...link, source, target }];
  });
}

/** Those, with one from START to the first state if the file leaves that unsaid. Its index is -1. */
export function drawnLinks(layer: Layer, machine: Machine): Link[] {
  const links = linksIn(layer, machine);
  const to = firstState(machine);
  const isSaid = machine.transitions?.some(({ from, conditions }) => from === 'START' && !conditions?.length);
  if (to === undefined || isSaid) return links;
  return [{ owner: null, index: -1, transition: { from: 'START', to }, source: 'START', target: to }, ...links];
}

/** The links by which each node is first reached, breadth first. */
function spanningLinks(names: string[], links: [string, string][]): [string, string][] {
  const reached = new Set<string>();
  const spanning: [string, string][] = [];
  for (const root of names) {
    if (reached.has(root)) continue;
    reached.add(root);
    for (const waiting = [root]; waiting.length;) {
      const from = waiting.shift();
      for (const link of links) {
        if (link[0] !== from || reached.has(link[1])) continue;
        reached.add(link[1]);
        waiting.push(link[1]);
        spanning.push(link);
      }
    }
  }
  return spanning;
}

/** Lays a machine out afresh, from the top down. Nodes without transitions go in rows below. */
export function arrange(layer: Layer, machine: Machine): Map<string, Position> {
  const names = ['START', ...members(machine).map(({ name }) => name), 'ANY', 'END'];
  let links = drawnLinks(layer, machine).map(({ source, target }): [string, string] => [source, target]);

  if (links.length > MOST_LINKS_LAID_OUT) links = spanningLinks(names, links);
  const size = (name: string) => sizeOf(members(machine).find((state) => state.name === name));
  const linked = names.filter((name) => links.some((link) => link.includes(name)));
  // Nodes go by number, since the library keeps them in plain objects, where some names are taken.
  const graph = new Graph().setGraph({ nodesep: 96, ranksep: 72 });
  linked.forEach((name, index) => graph.setNode(`${index}`, size(name)));
  for (const [from, to] of links)
    if (from !== to) graph.setEdge(`${linked.indexOf(from)}`, `${linked.indexOf(to)}`, {});
  if (linked.length) layout(graph);
  const centres = new Map(linked.map((name, index) => [name, graph.node(`${index}`) as Position]));
  const bottom = Math.max(-STEP.y, ...[...centres.values()].map(({ y }) => y));
  // ANY and END wait beside START until they are used.
  const top = centres.get('START') ?? { x: 0, y: -STEP.y };
  let right = Math.max(top.x, ...[...centres.values()].filter(({ y }) => y === top.y).map(({ x }) => x));
  for (const name of ROUTERS.filter((each) => !centres.has(each)))
    centres.set(name, { x: (right += ROUTER_STEP), y: top.y });
  const loose = names.filter((name) => !centres.has(name));
  const across = Math.min(Math.max(2, Math.ceil(Math.sqrt(loose.length))), LONGEST_ROW);
  const left = Math.min(...[...centres.values()].map(({ x }) => x));
  loose.forEach((name, index) =>
    centres.set(name, { x: left + STEP.x * (index % across), y: bottom + STEP.y * (1 + Math.floor(index / across)) }),
  );
  const corner = (name: string, { x, y }: Position) => ({
    x: Math.round(x - size(name).width / 2),
    y: Math.round(y - size(name).height / 2),
  });
  return new Map([...centres].map(([name, centre]) => [name, corner(name, centre)]));
}

/** The first place of a grid, from the top left of the others, that none of them covers. */
function freePosition(taken: Position[]): Position {
  const [left, top] = (['x', 'y'] as const).map((axis) => Math.min(...taken.map((each) => each[axis])));
  const across = Math.max(2, Math.ceil(Math.sqrt(taken.length)));
  for (let cell = across; ; cell++) {
    const [x, y] = [left + STEP.x * (cell % across), top + STEP.y * Math.floor(cell / across)];
    if (taken.every((each) => Math.abs(each.x - x) > 0.8 * STEP.x || Math.abs(each.y - y) > 0.7 * STEP.y))
      return { x, y };
  }
}

export function positionsOf(layer: Layer, machine: Machine): Map<string, Position> {
  const placed = (machine.states ?? []).filter(({ posX, posY }) => Number.isFinite(posX) && Number.isFinite(posY));
  if (!placed.length) return arrange(layer, machine);
  const positions = new Map(placed.map(({ name, posX, posY }) => [name, { x: posX!, y: posY! }]));
  for (const name of [...ROUTERS, ...members(machine).map(({ name }) => name)])
    if (!positions.has(name)) positions.set(name, freePosition([...positions.values()]));
  return positions;
}

/** Writes positions into a draft, as `posX` and `posY`. */
export function pin(machine: Machine, positions: ReadonlyMap<string, Position>): void {
  const states = (machine.states ??= []);
  for (const [name, { x, y }] of positions) {
    if (isRouter(name) && !states.some((state) => state.name === name)) states.push({ name });
    const state = states.find((each) => each.name === name);
    if (state) Object.assign(state, { posX: x, posY: y });
  }
}
