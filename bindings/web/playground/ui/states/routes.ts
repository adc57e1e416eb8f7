// The line of a transition: straight, bowed round the nodes in its way, or a loop over its own node.
import type { Box, Position } from './layout.js';

export interface Route {
  path: string;
  tip: Position;
  /** Of the arrow, in degrees. */
  angle: number;
  label: Position;
  /** Whether the label ends (-1), is centred (0) or starts (1) at its point. */
  side: number;
}

const LANE_WIDTH = 18;
/** How far a line's control point may lie to its side, in the order that they are tried. */
const BOWS = [0, ...Array.from({ length: 16 }, (_, step) => [40 * (step + 1), -40 * (step + 1)]).flat()];
const CLEARANCE = 16;
const SAMPLES = [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8];

const centreOf = ({ x, y, width, height }: Box) => ({ x: x + width / 2, y: y + height / 2 });
const mix = (a: Position, b: Position, share: number) => ({
  x: a.x + share * (b.x - a.x),
  y: a.y + share * (b.y - a.y),
});
const onCurve = (a: Position, control: Position, b: Position, share: number) =>
  mix(mix(a, control, share), mix(control, b, share), share);

function heading(from: Position, to: Position): Position {
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  return { x: (to.x - from.x) / length, y: (to.y - from.y) / length };
}

const aside = ({ x, y }: Position, along: Position, by: number) => ({ x: x - along.y * by, y: y + along.x * by });

/** The least bow with which a line passes no other node. The way back takes the same curve. */
export function bowBetween(from: string, to: string, boxes: ReadonlyMap<string, Box>): number {
  if (from > to) return -bowBetween(to, from, boxes);
  const [a, b] = [from, to].map((name) => centreOf(boxes.get(name)!));
  const others = [...boxes].filter(([name]) => name !== from && name !== to);
  const isClear = (point: Position) =>
    others.every(([, box]) => {
      const [{ width, height }, { x, y }] = [box, centreOf(box)];
      return Math.abs(point.x - x) > width / 2 + CLEARANCE || Math.abs(point.y - y) > height / 2 + CLEARANCE;
    });
  const passes = (bow: number) =>
    SAMPLES.every((share) => isClear(onCurve(a, aside(mix(a, b, 0.5), heading(a, b), bow), b, share)));
  return BOWS.find(passes) ?? 0;
}

/** Where a line that starts inside a node leaves it. */
function leave({ width, height }: Box, centre: Position, from: Position, towards: Position): Position {
  const along = heading(from, towards);
  const reach = (half: number, axis: 'x' | 'y') =>
    along[axis] ? (half + 3 - Math.sign(along[axis]) * (from[axis] - centre[axis])) / Math.abs(along[axis]) : half * 9;
  const distance = Math.min(reach(width / 2, 'x'), reach(height / 2, 'y'));
  return { x: from.x + along.x * distance, y: from.y + along.y * distance };
}

/** `boxes` are those of its ends, or the one of a state that leads to itself. */
export function route(boxes: Box[], lane: number, bow: number): Route {
  const [a, b] = boxes.map(centreOf);
  if (!b) {
    const [x, y, rise] = [a.x + 45, boxes[0].y - 2, 36 + LANE_WIDTH * lane];
    const path = `M${x + 18},${y} C${x + 18},${y - rise} ${x - 18},${y - rise} ${x - 18},${y}`;
    return { path, tip: { x: x - 18, y }, angle: 100, label: { x, y: y - rise }, side: 0 };
  }
  const along = heading(a, b);
  const control = aside(mix(a, b, 0.5), along, lane * LANE_WIDTH + bow);
  const [start, tip] = [a, b].map((centre, end) =>
    leave(boxes[end], centre, aside(centre, along, lane * LANE_WIDTH), control),
  );
  const turn = bow ? control : mix(start, tip, 0.5);
  const middle = onCurve(start, turn, tip, 0.5 + 0.2 * Math.trunc(lane) * (-1) ** Math.trunc(lane));
  // Where lines run side by side, each label lies on its own line's outer side.
  const [isPaired, isSteep] = [lane % 1 !== 0, Math.abs(along.y) > 0.5];
  return {
    path: `M${start.x},${start.y} Q${turn.x},${turn.y} ${tip.x},${tip.y}`,
    tip,
    angle: (Math.atan2(tip.y - turn.y, tip.x - turn.x) * 180) / Math.PI,
    label: isPaired ? aside(middle, along, Math.sign(lane) * (isSteep ? 4 : 11)) : middle,
    side: isPaired && isSteep ? -Math.sign(along.y * lane) : 0,
  };
}
