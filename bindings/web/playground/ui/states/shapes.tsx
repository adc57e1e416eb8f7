// How a state and a transition are drawn. Each follows the character by itself, so that a frame redraws only those.
import { BaseEdge, EdgeLabelRenderer, Handle, Position as Side, useInternalNode } from '@xyflow/react';
import type { Edge, EdgeProps, Node, NodeProps } from '@xyflow/react';
import { memo } from 'react';
import { isRouter, type Transition, type TransitionKey } from '../../document/graph.js';
import { useLive } from '../../play/live.js';
import { select } from '../../work/store.js';
import { sizeOf, type Position } from './layout.js';

export type StateNode = Node<{
  layer: string;
  name: string;
  about: string;
  /** The states that it stands for: itself, or a group's members. */
  holds: string[];
  classes: string;
}>;

export type TransitionEdge = Edge<{
  layer: string;
  key: TransitionKey;
  transition: Transition;
  /** The ends' names. */
  ends: [string, string];
  /** Among the transitions from the same node to the same node; a half more if some lead back. */
  lane: number;
  label: string;
  classes: string;
}>;

const LANE_WIDTH = 18;
const ABOUT_ROUTERS = new Map([
  ['START', 'Where it begins'],
  ['ANY', 'A transition from here may leave any state'],
  ['END', 'Leaves a group, or takes a layer back to its first state'],
]);

export const StateShape = memo(function StateShape({
  data: { layer, name, about, holds, classes },
}: NodeProps<StateNode>) {
  const cursor = useLive(({ layers }) => {
    const now = layers.get(layer);
    return now && holds.includes(now.state) ? now.cursor : undefined;
  });
  const fading = useLive(({ layers }) => {
    const now = layers.get(layer);
    return !!now && now.fade < 1 && holds.includes(now.previous);
  });
  return (
    <div
      className={`state ${classes} ${cursor === undefined ? (fading ? 'fading' : '') : 'active'}`}
      title={ABOUT_ROUTERS.get(name) ?? name}
    >
      <b>{name}</b>
      {!isRouter(name) && <span>{about}</span>}
      {cursor !== undefined && <i style={{ scale: `${cursor} 1` }} />}
      <Handle type="target" position={Side.Left} isConnectable={false} />
      <Handle
        type="source"
        position={Side.Right}
        isConnectable={name !== 'END'}
        title="Drag to a state for a transition"
      />
    </div>
  );
});

/** Where a line that starts inside a node, at `from`, leaves it. */
function leave(name: string, centre: Position, from: Position, along: Position): Position {
  const { width, height } = sizeOf(name);
  const reach = (half: number, axis: 'x' | 'y') =>
    along[axis] ? (half + 3 - Math.sign(along[axis]) * (from[axis] - centre[axis])) / Math.abs(along[axis]) : Infinity;
  const distance = Math.min(reach(width / 2, 'x'), reach(height / 2, 'y'));
  return { x: from.x + along.x * distance, y: from.y + along.y * distance };
}

/** A straight line in its lane, or a loop over the node. */
function route(ends: [string, string], corners: Position[], lane: number) {
  const [a, b] = corners.map(({ x, y }, end) => ({
    x: x + sizeOf(ends[end]).width / 2,
    y: y + sizeOf(ends[end]).height / 2,
  }));
  if (ends[0] === ends[1]) {
    const [x, y, rise] = [a.x + 45, corners[0].y - 2, 36 + LANE_WIDTH * lane];
    const path = `M${x + 18},${y} C${x + 18},${y - rise} ${x - 18},${y - rise} ${x - 18},${y}`;
    return { path, tip: { x: x - 18, y }, angle: 100, label: { x, y: y - rise }, side: 0 };
  }
  const length = Math.hypot(b.x - a.x, b.y - a.y) || 1;
  const along = { x: (b.x - a.x) / length, y: (b.y - a.y) / length };
  const aside = ({ x, y }: Position, by: number) => ({ x: x - along.y * by, y: y + along.x * by });
  const start = leave(ends[0], a, aside(a, lane * LANE_WIDTH), along);
  const tip = leave(ends[1], b, aside(b, lane * LANE_WIDTH), { x: -along.x, y: -along.y });
  const share = 0.5 + 0.2 * Math.floor(lane) * (-1) ** Math.floor(lane);
  const middle = { x: start.x + share * (tip.x - start.x), y: start.y + share * (tip.y - start.y) };
  // Where lines run both ways, each label lies on its own line's outer side.
  const isSteep = Math.abs(along.y) > 0.5;
  const label = lane % 1 ? aside(middle, isSteep ? 4 : 11) : middle;
  const side = lane % 1 && isSteep ? -Math.sign(along.y) : 0;
  return {
    path: `M${start.x},${start.y} L${tip.x},${tip.y}`,
    tip,
    angle: (Math.atan2(along.y, along.x) * 180) / Math.PI,
    label,
    side,
  };
}

export const TransitionShape = memo(function TransitionShape({
  source,
  target,
  data,
  selected,
}: EdgeProps<TransitionEdge>) {
  const { layer, key, transition, ends, lane, label: text, classes } = data!;
  const corners = [useInternalNode(source), useInternalNode(target)].map((node) => node?.position ?? { x: 0, y: 0 });
  const fade = useLive(({ layers }) => {
    const now = layers.get(layer);
    const isTaken =
      now && now.fade < 1 && now.state === transition.to && [now.previous, 'ANY'].includes(transition.from);
    return isTaken ? now.fade : undefined;
  });
  const { path, tip, angle, label, side } = route(ends, corners, lane);
  const look = `${classes} ${selected ? 'chosen' : ''}`;
  return (
    <g className={`transition ${look}`}>
      <BaseEdge path={path} />
      {fade !== undefined && <path className="fade" d={path} pathLength={1} strokeDasharray={`${fade} 1`} />}
      <path className="tip" d="M0,0 L-10,-4.5 L-10,4.5 Z" transform={`translate(${tip.x} ${tip.y}) rotate(${angle})`} />
      {text && (
        <EdgeLabelRenderer>
          <span
            className={`transition-label nopan ${look}`}
            title={text}
            style={{ transform: `translate(${50 * (side - 1)}%, -50%) translate(${label.x}px, ${label.y}px)` }}
            onClick={() => select({ transition: key })}
          >
            {text}
          </span>
        </EdgeLabelRenderer>
      )}
    </g>
  );
});
