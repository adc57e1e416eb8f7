// How a state and a transition are drawn. Each follows the character by itself, so that a frame redraws only those.
import { BaseEdge, EdgeLabelRenderer, Handle, Position as Side, useInternalNode } from '@xyflow/react';
import type { Edge, EdgeProps, Node, NodeProps } from '@xyflow/react';
import { memo } from 'react';
import { isRouter, type Transition, type TransitionKey } from '../../document/graph.js';
import { useLive } from '../../play/live.js';
import { select } from '../../work/store.js';
import { wrappable } from '../controls.js';
import { route } from './routes.js';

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
  /** Among the transitions from the same node to the same node; a half more if some lead back, or else a half less. */
  lane: number;
  bow: number;
  label: string;
  classes: string;
}>;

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
      title={ABOUT_ROUTERS.get(name)}
    >
      <b>{wrappable(name)}</b>
      {!isRouter(name) && <span>{wrappable(about)}</span>}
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

export const TransitionShape = memo(function TransitionShape({
  source,
  target,
  data,
  selected,
}: EdgeProps<TransitionEdge>) {
  const { layer, key, transition, lane, bow, label: text, classes } = data!;
  const ends = [useInternalNode(source), useInternalNode(target)].slice(0, source === target ? 1 : 2);
  const boxes = ends.map((node) => ({
    x: 0,
    y: 0,
    ...node?.position,
    width: node?.width ?? 0,
    height: node?.height ?? 0,
  }));
  const fade = useLive(({ layers }) => {
    const now = layers.get(layer);
    const isTaken =
      now && now.fade < 1 && now.state === transition.to && [now.previous, 'ANY'].includes(transition.from);
    return isTaken ? now.fade : undefined;
  });
  const { path, tip, angle, label, side } = route(boxes, lane, bow);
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
