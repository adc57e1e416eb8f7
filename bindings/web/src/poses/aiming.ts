import { Animator } from '../animator.js';
import { Constraint, type ConstraintData } from '../constraint.js';
import * as t from '../generated/types.js';
import { fullTransform, type Transform } from '../types.js';
import * as check from '../wasm/check.js';
import { posesOf } from './runtime.js';

/** How far a joint of a chain may turn from its rest rotation. Angles are in radians. */
export interface JointLimit {
  node: string;
  /** It turns only about `axis`. Otherwise it is a cone, within which `axis` swings. */
  hinge?: boolean;
  /** In the joint's own space. For a cone, the direction of the next joint by default. */
  axis?: ArrayLike<number>;
  /** About `axis`: the hinge's range, or the cone's twist. Half a turn either way by default. */
  minAngle?: number;
  maxAngle?: number;
  /** The cone's half angle. */
  swing?: number;
}

/** IK for every joint from `root` down to `node`. */
export interface ChainData extends Pick<
  ConstraintData,
  'node' | 'name' | 'keepRotation' | 'targetNode' | 'target' | 'targetRotation' | 'weight' | 'softness'
> {
  root: string;
  /** For some of its joints; the others are free. */
  limits?: readonly JointLimit[];
  /** The steps of its solver. */
  iterations?: number;
}

const runtimeOf = (animator: Animator) => posesOf(check.instance(animator, Animator, 'animator'), 'animator');
const runtimeOfOwner = (constraint: Constraint) =>
  posesOf(check.instance(constraint, Constraint, 'constraint').animator, 'constraint');

function describeLimit(limit: JointLimit): JointLimit {
  const { minAngle = -Math.PI, maxAngle = Math.PI, swing = limit.hinge ? 0 : Math.PI } = check.object(limit, 'a limit');
  return { ...limit, minAngle, maxAngle, swing };
}

/** Adds chain IK, for a tail, a spine or a robot's arm, to run after the constraints before it. */
export function addChain(animator: Animator, chain: ChainData): Constraint {
  runtimeOf(animator);
  const limits = Array.from(check.list(check.object(chain, 'chain').limits ?? [], 'limits'), describeLimit);
  const data: unknown = { ...chain, type: 'CHAIN_IK', limits, limitCount: limits.length };
  return animator.addConstraint(data as ConstraintData);
}

/** Adds the constraints that the model came with, such as a VRM's node constraints. */
export function addOwnConstraints(animator: Animator): void {
  const { c } = runtimeOf(animator);
  c.sinew_animator_add_own_constraints(animator.address);
}

/** For IK: the rotation that its node takes at the target, or null for none. */
export function setTargetRotation(constraint: Constraint, rotation: ArrayLike<number> | null): void {
  const { c } = runtimeOfOwner(constraint);
  const given = rotation === null ? null : check.list(rotation, 'rotation', 4);
  c.sinew_constraint_set_rotation(constraint.host, constraint.index, given);
}

/** Sets the weight alone, of any constraint but one that sets a transform. */
export function setConstraintWeight(constraint: Constraint, weight: number): void {
  const { c } = runtimeOfOwner(constraint);
  c.sinew_constraint_set_weight(constraint.host, constraint.index, weight);
}

export function constraintWeight(constraint: Constraint): number {
  const { c } = runtimeOfOwner(constraint);
  return c.sinew_constraint_weight(constraint.host, constraint.index);
}

/** Says where the character has moved to, for its feet and springs. With null, root motion carries it again. */
export function setWorld(animator: Animator, place: Transform | null): void {
  const { c } = runtimeOf(animator);
  c.sinew_animator_set_world(animator.address, place === null ? null : fullTransform(place, 'place'));
}

/** Puts the character somewhere without moving it, so that its feet and springs start afresh. */
export function teleport(animator: Animator, place?: Transform): void {
  const { c } = runtimeOf(animator);
  c.sinew_animator_teleport(animator.address, place === undefined ? null : fullTransform(place, 'place'));
}

/** The character's place in the world, or null if it has no feet or springs, and so keeps none. */
export function worldOf(animator: Animator): Required<Transform> | null {
  const { c, heap } = runtimeOf(animator);
  return c.sinew_animator_world(animator.address, heap.result) ? heap.read(t.sinew_transform, heap.result) : null;
}
