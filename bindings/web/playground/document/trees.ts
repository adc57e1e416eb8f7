// Building and reshaping blend trees. Each change works on a draft, and leaves a tree that loads.
import { addParameter } from './edits.js';
import { freeName, spelling, treeParameters, type Child, type Graph, type Tree } from './graph.js';

export type Point = [number, number];

/** Forward, right, back and left, then the diagonals, as a character's moves are laid out. */
const COMPASS: Point[] = [
  [0, 0],
  [0, 1],
  [1, 0],
  [0, -1],
  [-1, 0],
  [1, 1],
  [1, -1],
  [-1, -1],
  [-1, 1],
];

export const axesOf = (tree: Tree): number => ({ '1D': 1, DIRECT: 0 })[spelling(tree.type)] ?? 2;
export const pointOf = ({ point = 1 }: Child): Point => (Array.isArray(point) ? point : [point, 0]);
export const childName = (child: Child): string => child.name ?? child.clip ?? '';

/** The way that a clip's name says that it goes. */
function headingOf(name: string): Point {
  const says = (word: RegExp) => Number(word.test(name));
  return [says(/right/i) - says(/left/i), says(/forward/i) - says(/back/i)];
}

function freePoint(tree: Tree, name: string, others: Child[]): Child['point'] {
  const points = others.map(pointOf);
  const beyond = Math.floor(Math.max(-1, ...points.map(([x]) => x))) + 1;
  if (axesOf(tree) === 1) return beyond;
  return [
    ...([headingOf(name), ...COMPASS].find(([x, y]) => !points.some((point) => point[0] === x && point[1] === y)) ?? [
      beyond,
      0,
    ]),
  ];
}

/** Keeps the tree's parameters as far as they go, and adds floats to the graph for the rest. */
function fitParameters(graph: Graph, tree: Tree): void {
  const axes = axesOf(tree);
  const names = treeParameters(tree).slice(0, axes || tree.children!.length);
  while (names.length < (axes || tree.children!.length)) {
    const wanted = axes === 1 ? 'blend' : axes ? 'xy'[names.length] : childName(tree.children![names.length]);
    names.push(addParameter(graph, wanted, 'FLOAT'));
  }
  delete tree.parameter;
  delete tree.parameters;
  if (axes === 1) tree.parameter = names[0];
  else tree.parameters = names;
}

export function setTreeType(graph: Graph, tree: Tree, type: string): void {
  const before = tree.type && axesOf(tree);
  const children = (tree.children ??= []);
  tree.type = type;
  children.forEach((child, index) => {
    if (!axesOf(tree)) delete child.point;
    else if (axesOf(tree) !== before) child.point = freePoint(tree, childName(child), children.slice(0, index));
  });
  fitParameters(graph, tree);
}

export function addChild(graph: Graph, tree: Tree, clip: string): void {
  const children = tree.children!;
  const name = freeName(clip, children.map(childName));
  children.push({
    name,
    ...(name !== clip && { clip }),
    ...(axesOf(tree) && { point: freePoint(tree, name, children) }),
  });
  fitParameters(graph, tree);
}

export function removeChild(tree: Tree, index: number): void {
  tree.children!.splice(index, 1);
  if (!axesOf(tree)) tree.parameters?.splice(index, 1);
}

/** Makes a child into a tree that has its clip. */
export function nestChild(graph: Graph, child: Child): void {
  const clip = child.clip ?? childName(child);
  child.name = `${childName(child)} tree`;
  delete child.clip;
  child.children = [{ name: clip }];
  setTreeType(graph, child, '1D');
}
