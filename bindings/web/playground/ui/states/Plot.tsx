// A 1D or 2D tree's children and its parameters' point. Each can be dragged, and a child's halo shows its weight.
import { useRef, useState, type KeyboardEvent, type PointerEvent } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { treeParameters, type State, type Tree } from '../../document/graph.js';
import { axesOf, childName, pointOf, type Point } from '../../document/trees.js';
import { live, useLive } from '../../play/live.js';
import { player } from '../../play/player.js';
import { useLayer } from '../../work/store.js';
import { rounded } from '../controls.js';
import { linesOf } from './words.js';

const WIDTH = 280;
const MARGIN = 32;
const LINE_HEIGHT = 10;
const KEYS: Record<string, Point> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

type Range = [low: number, high: number];

function rangeOf(values: number[]): Range {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return low < high ? [low, high] : [low - 1, low + 1];
}

function weightsOf(layer: string, state: string, names: string[]): number[] {
  const playing = player.findLayer(layer);
  // While the graph has an error, the one that plays may lack the state.
  const weights = playing?.states.includes(state) ? playing.childWeights(state) : [];
  return names.map((name) => weights.find((each) => each.name === name)?.weight ?? 0);
}

/** A child's name, which keeps within the plot's sides. */
function Label({ name, x, below }: { name: string; x: number; below: boolean }) {
  const lines = linesOf(name);
  const side = x < 70 ? -1 : x > WIDTH - 70 ? 1 : 0;
  const top = below ? 20 : -11 - LINE_HEIGHT * (lines.length - 1);
  return (
    <text textAnchor={(['start', 'middle', 'end'] as const)[side + 1]}>
      {lines.map((line, index) => (
        <tspan key={index} x={20 * side} y={top + LINE_HEIGHT * index}>
          {line}
        </tspan>
      ))}
    </text>
  );
}

export function Plot({
  state,
  tree,
  movePoint,
}: {
  state: State;
  tree: Tree;
  movePoint: (child: number, to: Point) => void;
}) {
  const layer = useLayer();
  const [children, names, isFlat] = [tree.children ?? [], treeParameters(tree), axesOf(tree) === 1];
  const value = useLive(useShallow(({ parameters }) => [0, 1].map((axis) => Number(parameters.get(names[axis]) ?? 0))));
  const weights = useLive(useShallow(() => weightsOf(layer.name, state.name, children.map(childName))));
  const plot = useRef<SVGSVGElement>(null);
  // The axes hold still during a drag. `child` is -1 for the parameters' point.
  const [drag, setDrag] = useState<{ child: number; ranges: Range[] }>();
  const points = children.map(pointOf);
  const ranges =
    drag?.ranges ?? [0, 1].map((axis) => rangeOf(points.length ? points.map((point) => point[axis]) : [0]));
  const height = isFlat ? 76 : 220;
  const spans = [WIDTH - 2 * MARGIN, height - 2 * MARGIN];
  const share = (point: number[], axis: number) =>
    (point[axis] - ranges[axis][0]) / (ranges[axis][1] - ranges[axis][0]);
  const within = (value: number, most: number) => Math.min(Math.max(value, 8), most - 8);
  const place = (point: number[]) => ({
    x: within(MARGIN + share(point, 0) * spans[0], WIDTH),
    y: isFlat ? height / 2 : within(height - MARGIN - share(point, 1) * spans[1], height),
  });
  const setValue = (to: number[]) => names.forEach((name, axis) => player.setParameter(name, rounded(to[axis], 2)));
  // Otherwise the picture would not show what the point does.
  const play = () => live().layers.get(layer.name)?.state !== state.name && player.goToState(layer.name, state.name);
  const follow = ({ clientX, clientY }: PointerEvent, child: number) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(plot.current!.getScreenCTM()!.inverse());
    const shares = [(within(x, WIDTH) - MARGIN) / spans[0], (height - MARGIN - within(y, height)) / spans[1]];
    const to = ranges.map(([low, high], axis) => rounded(low + shares[axis] * (high - low), 2)) as Point;
    if (child < 0) setValue(to);
    else movePoint(child, to);
  };
  const grab = (child: number) => (event: PointerEvent) => {
    event.stopPropagation();
    plot.current!.setPointerCapture(event.pointerId);
    setDrag({ child, ranges });
    play();
    if (child < 0) follow(event, child);
  };
  const nudge = (event: KeyboardEvent) => {
    if (!(event.key in KEYS)) return;
    event.preventDefault();
    if (!event.repeat) play();
    setValue(ranges.map(([low, high], axis) => value[axis] + (KEYS[event.key][axis] * (high - low)) / 20));
  };
  const [now, origin] = [place(value), place([0, 0])];
  return (
    <svg
      ref={plot}
      className="plot"
      viewBox={`0 0 ${WIDTH} ${height}`}
      tabIndex={0}
      role="application"
      aria-label="Blend plot. The arrows move its point."
      onPointerDown={grab(-1)}
      onPointerMove={(event) => drag && follow(event, drag.child)}
      onLostPointerCapture={() => setDrag(undefined)}
      onKeyDown={nudge}
    >
      <path className="axis" d={`M0,${origin.y} H${WIDTH} M${origin.x},0 V${height}`} />
      {points.map(place).map(({ x, y }, index) => (
        <g key={index} transform={`translate(${x} ${y})`}>
          <circle className="halo" r={22 * Math.sqrt(Math.max(weights[index], 0))} />
          <rect x={-5} y={-5} width={10} height={10} transform="rotate(45)" onPointerDown={grab(index)} />
          <Label
            name={childName(children[index])}
            x={x}
            below={isFlat ? index % 2 > 0 : Math.abs(x - WIDTH / 2) < 70 && y > 2 * MARGIN}
          />
        </g>
      ))}
      <circle className="point" cx={now.x} cy={now.y} r={6} />
    </svg>
  );
}
