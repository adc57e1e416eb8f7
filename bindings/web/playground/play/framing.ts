// What the camera keeps in the picture.
import type { Animator, Box, Pose, Vec3 } from 'sinew/studio';

/** How far a body may stray before the camera goes along, in lengths of its longest side. */
const SLACK = 0.3;
const SAMPLES = 6;
const SECONDS_A_SAMPLE = 0.45;
/** The share of the room for a jump that is left after each frame. */
const SETTLING = 0.99;
const FALLBACK: Box = { min: [-1, 0, -1], max: [1, 2, 1] };

const perAxis = (value: (axis: number) => number) => [0, 1, 2].map(value) as Vec3;

const origins = (pose: Pose) => pose.matrices(undefined, 'ROWS_3X4').filter((_, i) => i % 4 === 3);

/** The median of the nodes, which a root that stays behind does not drag. */
function middle(pose: Pose): Vec3 {
  const points = origins(pose);
  return perAxis((axis) => points.filter((_, i) => i % 3 === axis).sort()[Math.floor(points.length / 6)] ?? 0);
}

const highest = (pose: Pose) =>
  origins(pose).reduce((top, value, i) => (i % 3 === 1 && value > top ? value : top), -Infinity);

/** The box of the vertices, which is closer than the quick bounds; without any, that of the nodes below the roots. */
function measure(pose: Pose): Box {
  const { parts, nodes } = pose.model;
  const lists = [...parts.keys()].filter((part) => pose.visible(part)).map((part) => pose.deform(part).positions);
  if (!lists.length) lists.push(origins(pose).filter((_, i) => nodes[Math.floor(i / 3)].parent >= 0));
  const { min, max }: Box = { min: perAxis(() => Infinity), max: perAxis(() => -Infinity) };
  for (const points of lists) {
    points.forEach((value, i) => {
      min[i % 3] = Math.min(min[i % 3], value);
      max[i % 3] = Math.max(max[i % 3], value);
    });
  }
  return { min, max };
}

/** A box that holds a character over its next few seconds, slides over the ground if a clip travels, and grows for a jump. */
export class Framing {
  readonly #box: Box;
  readonly #home: Vec3;
  readonly #slack: number;
  /** How far the meshes reach above the highest node. */
  readonly #crown: number;
  #shift: Vec3 = [0, 0, 0];
  #rise = 0;

  constructor(animator: Animator) {
    const scout = animator.clone();
    scout.update(0);
    const { min, max } = measure(scout.pose);
    this.#home = middle(scout.pose);
    this.#crown = max[1] - highest(scout.pose);
    this.#slack = SLACK * Math.max(0, ...perAxis((axis) => max[axis] - min[axis]));
    for (let sample = 1; sample < SAMPLES; sample++) {
      scout.update(SECONDS_A_SAMPLE);
      this.#slide(scout.pose);
      const later = measure(scout.pose);
      this.#shift.forEach((shift, axis) => {
        min[axis] = Math.min(min[axis], later.min[axis] - shift);
        max[axis] = Math.max(max[axis], later.max[axis] - shift);
      });
    }
    scout.dispose();
    this.#shift = [0, 0, 0];
    this.#box = [...min, ...max].every(Number.isFinite) ? { min, max } : FALLBACK;
  }

  /** The box for this frame's pose. */
  follow(pose: Pose): Box {
    this.#slide(pose);
    const shifted = (corner: Vec3) => perAxis((axis) => corner[axis] + this.#shift[axis]);
    const box = { min: shifted(this.#box.min), max: shifted(this.#box.max) };
    const above = highest(pose) + this.#crown - box.max[1];
    this.#rise = Math.max(this.#rise * SETTLING, Number.isFinite(above) ? above : 0);
    box.max[1] += this.#rise;
    return box;
  }

  #slide(pose: Pose): void {
    const now = middle(pose);
    for (const axis of [0, 2]) {
      const strayed = now[axis] - this.#home[axis];
      if (!Number.isFinite(strayed)) continue;
      this.#shift[axis] = Math.min(Math.max(this.#shift[axis], strayed - this.#slack), strayed + this.#slack);
    }
  }
}
