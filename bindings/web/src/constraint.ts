import type { Animator } from './animator.js';
import { Member } from './member.js';
import { fullTransform, type Transform } from './types.js';
import * as check from './wasm/check.js';

/** A constraint. Nodes are given by name or path. */
export interface ConstraintData {
  /**
   * `TWO_BONE_IK` bends `root` and `middle` so that `node` reaches the target. `LOOK_AT` turns `node`'s axis towards
   * it, sharing the turn along the chain from `root`. `SET_LOCAL` and `SET_MODEL` set `node`'s transform, in its parent
   * or the model. The others follow `targetNode`, as VRM's node constraints do. For longer IK there is `addChain`.
   */
  type: 'TWO_BONE_IK' | 'LOOK_AT' | 'SET_LOCAL' | 'SET_MODEL' | 'ROLL' | 'AIM' | 'ROTATION';
  node: string;
  /** Unique among the constraints; `node` by default. */
  name?: string;
  /** IK: the knee or elbow; `node`'s parent by default. */
  middle?: string;
  /** IK: `middle`'s parent by default. Look-at: `node` alone by default. */
  root?: string;
  /** The direction in `node`'s own space that looks, aims or rolls; +Z by default. */
  axis?: ArrayLike<number>;
  /** Look-at: the most that it turns away from the animation. */
  maxAngle?: number;
  /** IK: `node` keeps its animated rotation in model space, as a foot should. */
  keepRotation?: boolean;
  /** The target is in this node's space, and moves with it. */
  targetNode?: string;
  /** The target at the start, and for IK its rotation. */
  target?: ArrayLike<number>;
  targetRotation?: ArrayLike<number>;
  /** At the start: 1 with a `target` or a `targetNode`, and otherwise 0. */
  weight?: number;
  /** IK: the share of the limb's length over which it eases into full reach. */
  softness?: number;
  /** Look-at: it lets go of a target that is further round than this. */
  releaseAngle?: number;
  /** Look-at: turns about Y and then up or down, and so adds no tilt. */
  keepLevel?: boolean;
}

/** Changes the pose after the layers. At weight 0 it costs nothing. Points are in model space. */
export class Constraint extends Member {
  /** @internal */
  static override readonly name = 'Constraint';
  /** @internal */
  constructor(animator: Animator, name: string) {
    super(animator, name, animator.c.sinew_animator_find_constraint);
  }

  /** For IK and look-at. The weight is clamped to 0..1. */
  setTarget(target: ArrayLike<number>, weight = 1): void {
    this.c.sinew_constraint_set_target(this.host, this.index, check.list(target, 'target', 3), weight);
  }

  /** For IK: the point that the middle joint bends towards. Null keeps the animation's own bend. */
  setPole(pole: ArrayLike<number> | null): void {
    this.c.sinew_constraint_set_pole(this.host, this.index, pole === null ? null : check.list(pole, 'pole', 3));
  }

  /** For `SET_LOCAL` and `SET_MODEL`. */
  setTransform(transform: Transform, weight = 1): void {
    this.c.sinew_constraint_set_transform(this.host, this.index, fullTransform(transform, 'transform'), weight);
  }
}
