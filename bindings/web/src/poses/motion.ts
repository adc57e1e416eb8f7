// Reads motion back out of clips and poses.
import { Clip, type Curve } from '../clip.js';
import { Pose, poseAddress } from '../pose.js';
import { ON_THE_GROUND, rootPartBits, type RootPart } from '../root.js';
import type { Key } from '../types.js';
import * as check from '../wasm/check.js';
import { times } from '../wasm/heap.js';
import { posesOf, type PosesRuntime } from './runtime.js';

/** A curve as read from a clip. */
export interface ClipCurve extends Curve {
  /** The index of the node or property. */
  of: number;
  interpolation: NonNullable<Curve['interpolation']>;
  times: Float32Array;
  values: Float32Array;
}

const runtimeOf = (clip: Clip) => posesOf(check.instance(clip, Clip, 'clip'), 'clip');

function findNode({ c }: PosesRuntime, clip: Clip, node: Key): number {
  return typeof node === 'string' ? c.sinew_rig_find_node(c.sinew_clip_rig(clip.address), node) : node;
}

/**
 * A copy of a clip's curves, node by node and then property by property, from which `createClip` makes an equal clip. A
 * translation, rotation or scale that never changes is one `STEP` key.
 */
export function clipCurves(clip: Clip): ClipCurve[] {
  const { c, heap } = runtimeOf(clip);
  const curves = c.sinew_curves_read(clip.address);
  try {
    return times(c.sinew_curves_count(curves), (i) => {
      const { channel, index, target, interpolation, ...keys } = c.sinew_curves_get(curves, i);
      return {
        channel,
        of: index,
        ...(channel === 'WEIGHT' && { target }),
        interpolation,
        times: heap.floats(keys.times, keys.keyCount).slice(),
        values: heap.floats(keys.values, keys.valueCount).slice(),
      };
    });
  } finally {
    c.sinew_curves_destroy(curves);
  }
}

/**
 * A node's exact velocity at a time, in model space. Six floats: its origin's units a second, and its axis of turning
 * times radians a second. On a key it is that of the stretch that follows.
 */
export function clipVelocity(clip: Clip, node: Key, time: number, out?: Float32Array): Float32Array {
  const runtime = runtimeOf(clip);
  const { c, heap } = runtime;
  c.sinew_clip_velocity(clip.address, findNode(runtime, clip, node), time, heap.result);
  return heap.copyOut(heap.result, 6, out);
}

/**
 * Where parts of a node's motion (`X`, `Z` and `YAW` by default) have carried the character at a time. Four floats: a
 * translation, and a yaw that counts whole turns.
 */
export function clipRootMotion(
  clip: Clip,
  node: Key,
  time: number,
  out?: Float32Array,
  parts: readonly RootPart[] = ON_THE_GROUND,
): Float32Array {
  const runtime = runtimeOf(clip);
  const { c, heap } = runtime;
  const bits = rootPartBits(runtime, parts);
  c.sinew_clip_root_motion(clip.address, findNode(runtime, clip, node), bits, time, 0, heap.result, heap.result + 12);
  return heap.copyOut(heap.result, 4, out);
}

/**
 * A node's mean velocity between two poses `dt` seconds apart, as for `clipVelocity`. A `LocalPose` can keep an
 * animator's earlier pose.
 */
export function poseVelocity(before: Pose, after: Pose, node: Key, dt: number, out?: Float32Array): Float32Array {
  const { model, address } = check.instance(after, Pose, 'after');
  const runtime = posesOf(model, 'after');
  const { c, heap } = runtime;
  c.sinew_pose_velocity(poseAddress(runtime, before, 'before'), address, model.nodeIndex(node), dt, heap.result);
  return heap.copyOut(heap.result, 6, out);
}
