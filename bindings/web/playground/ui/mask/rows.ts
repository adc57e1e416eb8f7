// The lines of a mask's tree: nodes, and below each its morph targets.
import type { Skeleton } from '../../document/masks.js';
import { matches } from '../controls.js';

export type Weights = ReturnType<Skeleton['weigh']>;

export interface TreeRow {
  node: number;
  target?: number;
  name: string;
  depth: number;
  /** Undefined if it has nothing below it. */
  open?: boolean;
}

/** Every node with its depth, each before its children. */
export function depthFirst({ roots, children }: Skeleton): [node: number, depth: number][] {
  const order: [number, number][] = [];
  const waiting = [...roots].reverse().map((root): [number, number] => [root, 0]);
  for (let next; (next = waiting.pop());) {
    order.push(next);
    for (const child of [...children[next[0]]].reverse()) waiting.push([child, next[1] + 1]);
  }
  return order;
}

/** With a query, the rows that match it, unindented; else those whose ancestors are all open. */
export function visibleRows(skeleton: Skeleton, closed: ReadonlySet<number>, query: string): TreeRow[] {
  const rows: TreeRow[] = [];
  let hiddenBelow = Infinity;
  for (const [node, depth] of depthFirst(skeleton)) {
    if (depth > hiddenBelow) continue;
    const { name, targets } = skeleton.model.nodes[node];
    const open = !!query || !closed.has(node);
    hiddenBelow = open ? Infinity : depth;
    rows.push({ node, name, depth, open: targets.length || skeleton.children[node].length ? open : undefined });
    if (open) targets.forEach((name, target) => rows.push({ node, target, name, depth: depth + 1 }));
  }
  if (!query) return rows;
  return rows.filter(({ name }) => matches(name, query)).map((row) => ({ ...row, depth: 0, open: undefined }));
}

/** Whether all, some or none of each node's branch is in the mask. */
export function coverage(skeleton: Skeleton, { nodes, targets }: Weights): (boolean | 'mixed')[] {
  const covered = nodes.map((weight, node) =>
    targets[node].every((each) => !each === !weight) ? weight > 0 : 'mixed',
  );
  for (const [node] of depthFirst(skeleton).reverse())
    if (skeleton.children[node].some((child) => covered[child] !== covered[node])) covered[node] = 'mixed';
  return covered;
}
