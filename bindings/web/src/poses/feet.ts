import { Animator } from '../animator.js';
import * as t from '../generated/types.js';
import * as check from '../wasm/check.js';
import { posesOf } from './runtime.js';

/** Nodes are given by name or path. If `foot` is a humanoid's foot or hand, the others default to their roles. */
export interface LegData {
  /** At the ankle. It need not lie below the knee. */
  foot: string;
  knee?: string;
  hip?: string;
}

/** Lengths are in model space. What is left out is worked out from the rest pose. */
export interface FeetData {
  /** Each is a leg, or just its foot. By default a humanoid's left and right. */
  legs?: readonly (string | LegData)[];
  /** The node that is raised and lowered. */
  body?: string;
  /** How far above and below the character's origin the ground may be. */
  reach?: number;
  /** The most that a sole tilts, in radians. */
  maxSlope?: number;
  /** How far from its animated place a planted foot is held. */
  maxHold?: number;
  ankleHeight?: number;
  /** From the ankle: the back of the sole, where the foot rolls, and its front. */
  heel?: number;
  ball?: number;
  toe?: number;
  /** Planted feet are not held, as for skates. */
  slide?: boolean;
}

/** Where a ray meets the ground, in the world. The normal is +Y by default. */
export interface GroundHit {
  point: ArrayLike<number>;
  normal?: ArrayLike<number>;
}

/** The ground under the ball of a foot, in the world, and how firmly the foot is on it. */
export interface Footprint {
  point: number[];
  forward: number[];
  normal: number[];
  /** The animation's own height of the sole. */
  lift: number;
  /** From 0, in the air or moving, to 1. */
  planted: number;
}

const KEYS = ['legs', 'body', 'reach', 'maxSlope', 'maxHold', 'ankleHeight', 'heel', 'ball', 'toe', 'slide'];
/** Of a ray. */
const FLOATS = 6;

const runtimeOf = (animator: Animator) => posesOf(check.instance(animator, Animator, 'animator'), 'animator');

/** Gives an animator feet, in place of any that it has. */
export function addFeet(animator: Animator, feet: FeetData = {}): void {
  const { c } = runtimeOf(animator);
  const listed = check.list(check.keys(feet, KEYS, 'feet').legs ?? [], 'legs');
  if (feet.legs && !listed.length) check.refuse('legs', 'left out, or a list of 1 to 8', listed);
  const legs = Array.from(listed, (leg) => (typeof leg === 'string' ? { foot: leg } : leg));
  c.sinew_animator_add_feet(animator.address, { ...feet, legs, legCount: legs.length });
}

export function feetCount(animator: Animator): number {
  const { c } = runtimeOf(animator);
  return c.sinew_feet_count(animator.address);
}

/** Moves the weight evenly to `weight`, which is clamped to 0..1. */
export function setFeetWeight(animator: Animator, weight: number, seconds = 0): void {
  const { c } = runtimeOf(animator);
  c.sinew_feet_set_weight(animator.address, weight, seconds);
}

export function feetWeight(animator: Animator): number {
  const { c } = runtimeOf(animator);
  return c.sinew_feet_weight(animator.address);
}

/** Three rays for each foot, as six floats each: where it starts and where it ends, in the world. */
export function feetRays(animator: Animator, out?: Float32Array): Float32Array {
  const { c, heap } = runtimeOf(animator);
  const count = c.sinew_feet_rays(animator.address, 0, 0);
  return heap.receive(FLOATS * count, out, (address) => c.sinew_feet_rays(animator.address, address, count));
}

function describeHit(hit: GroundHit | null | undefined): t.sinew_ground_hit_in {
  if (!hit) return {};
  const { point, normal = [0, 1, 0] } = check.object(hit, 'a hit');
  return { point: check.list(point, "a hit's point", 3), normal };
}

/** Answers all the rays in their order, with null for a miss. */
export function setGround(animator: Animator, hits: readonly (GroundHit | null | undefined)[]): void {
  const { c } = runtimeOf(animator);
  c.sinew_feet_set_ground(animator.address, Array.from(check.list(hits, 'hits'), describeHit), hits.length);
}

/** Answers the rays with a function, which gives nothing for a miss. */
export function findGround(
  animator: Animator,
  cast: (from: Float32Array, to: Float32Array) => GroundHit | null | undefined,
): void {
  if (typeof cast !== 'function') check.refuse('cast', 'a function', cast);
  const rays = feetRays(animator);
  const hits: (GroundHit | null)[] = [];
  for (let at = 0; at < rays.length; at += FLOATS) {
    const hit = describeHit(cast(rays.subarray(at, at + 3), rays.subarray(at + 3, at + FLOATS)));
    // A copy, as the function may use the same arrays for its next answer.
    hits.push(hit.point ? { point: Array.from(hit.point), normal: Array.from(hit.normal!) } : null);
  }
  setGround(animator, hits);
}

/** A foot in the last pose, by its number from 0. */
export function footprint(animator: Animator, foot: number): Footprint {
  const { c, heap } = runtimeOf(animator);
  return heap.scope(() => {
    const address = heap.temporary(t.sinew_footprint.size);
    c.sinew_feet_footprint(animator.address, foot, address);
    return heap.read(t.sinew_footprint, address);
  });
}
