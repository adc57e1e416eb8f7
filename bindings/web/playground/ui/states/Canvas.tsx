// One layer or group on React Flow's canvas. The document is the only state, apart from a drag under way.
import { Background, Controls, ReactFlow, useReactFlow, type EdgeChange, type NodeChange } from '@xyflow/react';
import type { FinalConnectionState } from '@xyflow/react';
import { useEffect, useMemo, useRef, useState, type KeyboardEvent } from 'react';
import { descendants, findMachine, isRouter, members } from '../../document/graph.js';
import type { Layer, Machine, TransitionKey } from '../../document/graph.js';
import { player } from '../../play/player.js';
import { editLayer, editor, select, setEditor, useEditor } from '../../work/store.js';
import { useProblems, worst } from '../Problems.js';
import { connect, removeSelected } from './actions.js';
import { drawnLinks, pin, positionsOf, sizeOf, type Position } from './layout.js';
import { bowBetween } from './routes.js';
import { StateShape, TransitionShape, type StateNode, type TransitionEdge } from './shapes.js';
import { stateInWords, transitionInWords } from './words.js';

const NODE_TYPES = { state: StateShape };
const EDGE_TYPES = { transition: TransitionShape };
export const FIT = { maxZoom: 1.1, padding: 0.12 };
/** With more transitions, only those of the selection are labelled, and none bows round a node. */
const MOST_LABELS = 40;
/** With more nodes, the view goes to one that is looked for, and Tab stops only at the selection. */
const MOST_SEEN_AT_ONCE = 15;

/** React Flow puts ids into selectors, so they hold nothing of a name but its code points. */
const idOf = (name: string) => [...name].map((letter) => letter.codePointAt(0)!.toString(36)).join('_') || '_';
const sameKey = (a: TransitionKey | undefined, b: TransitionKey) => a?.owner === b.owner && a.index === b.index;

/** Keeps the object that an item had if nothing in it has changed, so that React Flow leaves it alone. */
function useStable<T extends { id: string }>(items: T[]): T[] {
  const known = useRef(new Map<string, [string, T]>());
  const entries = items.map((item): [string, [string, T]] => {
    const [text, before] = [JSON.stringify(item), known.current.get(item.id)];
    return [item.id, before?.[0] === text ? before : [text, item]];
  });
  known.current = new Map(entries);
  return entries.map(([, [, item]]) => item);
}

export function Canvas({ layer, machine }: { layer: Layer; machine: Machine }) {
  const flow = useReactFlow();
  const problems = useProblems();
  const index = useEditor(({ layer }) => layer);
  const state = useEditor(({ state }) => state);
  const transition = useEditor(({ transition }) => transition);
  const sought = useEditor(({ sought }) => sought);
  const [dragged, setDragged] = useState<[string, Position]>();
  const frame = useRef<HTMLDivElement>(null);
  const links = useMemo(() => drawnLinks(layer, machine), [layer.states, layer.transitions]);
  const shape = JSON.stringify([
    machine.states?.map(({ name, posX, posY }) => [name, posX, posY]),
    links.map(({ source, target }) => [source, target]),
  ]);
  const positions = useMemo(() => positionsOf(layer, machine), [shape]);
  const states = new Map(members(machine).map((each) => [each.name, each]));
  const isSmall = positions.size <= MOST_SEEN_AT_ONCE;

  const nodes = useStable(
    [...positions].map(([name, position]): StateNode => {
      const own = states.get(name);
      const holds = own ? [own, ...descendants(own)].map((each) => each.name) : [];
      const problem = worst(problems, (place) => place.layer === index && holds.includes(place.state!));
      const classes = `${problem} ${own ? (own.states ? 'group' : '') : 'router'} `;
      return {
        id: idOf(name),
        type: 'state',
        selected: name === state,
        focusable: isSmall || name === state,
        ariaLabel: name,
        ...sizeOf(own),
        measured: sizeOf(own),
        position: dragged?.[0] === name ? dragged[1] : position,
        data: { layer: layer.name, name, about: own ? stateInWords(own) : '', holds, classes },
      };
    }),
  );
  const boxes = new Map(
    nodes.map(({ data, position, width, height }) => [data.name, { ...position, width: width!, height: height! }]),
  );
  const pairs = new Map<string, number>();
  for (const pair of links.map(({ source, target }) => `${idOf(source)} ${idOf(target)}`))
    pairs.set(pair, (pairs.get(pair) ?? 0) + 1);
  const lanes = new Map<string, number>();
  const edges = useStable(
    links.map(({ owner, index: place, transition: own, source: from, target: to }): TransitionEdge => {
      const [key, source, target] = [{ owner, index: place }, idOf(from), idOf(to)];
      const before = lanes.get(`${source} ${target}`) ?? 0;
      lanes.set(`${source} ${target}`, before + 1);
      const shift = pairs.has(`${target} ${source}`) ? 0.5 : pairs.get(`${source} ${target}`)! > 1 ? -0.5 : 0;
      const lane = before + (from === to ? 0 : shift);
      const selected = sameKey(transition, key);
      const isNear = selected || from === state || to === state;
      const isCrowded = links.length > MOST_LABELS && !isNear;
      const problem = worst(problems, (at) => at.layer === index && sameKey(at.transition, key));
      const label = isCrowded ? '' : transitionInWords(own);
      return {
        id: `${idOf(owner ?? '')}-${place}`,
        type: 'transition',
        source,
        target,
        selected,
        selectable: place >= 0,
        focusable: place >= 0 && (isSmall || selected),
        ariaLabel: `${own.from} to ${own.to}`,
        data: {
          layer: layer.name,
          key,
          transition: own,
          lane,
          bow: links.length > MOST_LABELS || from === to ? 0 : bowBetween(from, to, boxes),
          label,
          classes: `${problem} ${isCrowded ? 'faint' : ''} ${place < 0 ? 'implied' : ''}`,
        },
      };
    }),
  );
  const nameOf = (id: string | null | undefined) => nodes.find((node) => node.id === id)?.data.name;

  // A found layout moves when the graph's shape changes, and a new state may lie out of sight.
  const isPinned = machine.states?.some(({ posX }) => posX !== undefined);
  const drawn = useRef(0);
  useEffect(() => {
    if (!isPinned || positions.size > drawn.current) void flow.fitView(FIT);
    drawn.current = positions.size;
  }, [flow, shape]);
  useEffect(() => {
    if (sought && sought.state === state && !isSmall) void flow.fitView({ maxZoom: 0.9, nodes: [{ id: idOf(state) }] });
  }, [flow, sought]);

  const onNodesChange = (changes: NodeChange<StateNode>[]) => {
    for (const change of changes) {
      if (change.type === 'select' && change.selected) select({ state: nameOf(change.id) });
      if (change.type !== 'position' || !change.position) continue;
      const moved: [string, Position] = [
        nameOf(change.id)!,
        { x: Math.round(change.position.x), y: Math.round(change.position.y) },
      ];
      setDragged(change.dragging ? moved : undefined);
      if (!change.dragging)
        editLayer(
          (draft) => pin(findMachine(draft, editor().group), new Map([...positions, moved])),
          `move ${moved[0]}`,
        );
    }
  };
  const onEdgesChange = (changes: EdgeChange<TransitionEdge>[]) => {
    for (const change of changes)
      if (change.type === 'select' && change.selected)
        select({ transition: edges.find(({ id }) => id === change.id)?.data!.key });
  };
  // A drag may end anywhere on a state, and not only on a handle.
  const onConnectEnd = (event: MouseEvent | TouchEvent, { fromNode }: FinalConnectionState) => {
    const { clientX, clientY } = 'changedTouches' in event ? event.changedTouches[0] : event;
    const under = document.elementFromPoint(clientX, clientY);
    const [from, to] = [fromNode?.id, under?.closest('.react-flow__node')?.getAttribute('data-id')].map(nameOf);
    if (from !== undefined && to !== undefined && !(from === to && under!.matches('.source'))) connect(from, to);
  };
  const enter = (name: string) => {
    if (states.get(name)?.states) setEditor({ group: name, state: undefined });
    else if (!isRouter(name)) player.goToState(layer.name, name);
  };
  const onKeyDown = ({ key }: KeyboardEvent) => {
    if (key === 'Escape') select({});
    if (key !== 'Delete' && key !== 'Backspace') return;
    // What has the focus may be about to go.
    frame.current!.focus();
    void removeSelected();
  };
  return (
    <div className="canvas" ref={frame} tabIndex={-1} onKeyDown={onKeyDown}>
      <ReactFlow
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        onNodesChange={onNodesChange}
        onEdgesChange={onEdgesChange}
        onConnectEnd={onConnectEnd}
        colorMode="dark"
        fitView
        fitViewOptions={FIT}
        minZoom={0.05}
        zoomOnDoubleClick={false}
        deleteKeyCode={null}
        selectionKeyCode={null}
        multiSelectionKeyCode={null}
        panActivationKeyCode={null}
        connectOnClick={false}
        onPaneClick={() => select({})}
        onNodeDoubleClick={(_, node) => enter(node.data.name)}
      >
        <Background gap={20} />
        <Controls showInteractive={false} fitViewOptions={FIT} position="bottom-right" orientation="horizontal" />
      </ReactFlow>
    </div>
  );
}
