import type { Animator } from '../animator.js';
import * as t from '../generated/types.js';
import { Layer } from '../layer.js';
import { TRANSFORM_FLOATS, type Key } from '../types.js';
import * as check from '../wasm/check.js';
import type { Runtime } from '../wasm/runtime.js';
import { posesOf } from './runtime.js';

/** A part of a transform. */
export type PosePart = 'TRANSLATION' | 'ROTATION' | 'SCALE';

/** A pose from a ragdoll, a tracker or a network, or a part of one. Where it gives nothing, the layers below show. */
export interface PoseInput {
  /** Ten floats each: translation, rotation and scale. */
  transforms?: ArrayLike<number>;
  /** Whose each transform is; by default, the nodes' in their order. A transform for -1 is passed over. */
  nodes?: ArrayLike<Key>;
  /** Which parts of the transforms count; by default, all three. */
  parts?: readonly PosePart[];
  /** In place of `parts`, a list for each transform, which may be empty. */
  eachParts?: readonly (readonly PosePart[])[];
  /** The transforms are in model space, and not relative to their parents. */
  modelSpace?: boolean;
  weights?: ArrayLike<number>;
  /**
   * Whose each weight is: a morph target's name, or its number from `animator.findTarget`, on every node that has it. By
   * default they are each node's targets in the nodes' order, and then the properties' floats.
   */
  targets?: ArrayLike<Key>;
}

const KEYS = ['transforms', 'nodes', 'parts', 'eachParts', 'modelSpace', 'weights', 'targets'];
/** In the order of their bits. */
const PARTS = { names: ['TRANSLATION', 'ROTATION', 'SCALE'] };
const NONE: readonly never[] = [];

const findNode = (animator: Animator, node: Key) => (node === -1 ? node : animator.model.nodeIndex(node));
const findTarget = (animator: Animator, target: Key) =>
  typeof target === 'string' ? animator.findTarget(target) : check.int(target, 'a target');

/** @internal */
export function transformCount(transforms: ArrayLike<number>): number {
  const count = check.list(transforms, 'transforms').length / TRANSFORM_FLOATS;
  return Number.isInteger(count) ? count : check.refuse('transforms', 'ten floats for each node', transforms);
}

function copyIndices(animator: Animator, keys: ArrayLike<Key>, find: typeof findNode): number {
  const { heap } = animator.runtime;
  const address = heap.temporary(4 * keys.length);
  for (let i = 0; i < keys.length; i++) heap.setAddress(address + 4 * i, find(animator, keys[i]));
  return address;
}

function copyEachParts({ heap, wasm }: Runtime, lists: ArrayLike<readonly PosePart[]>): number {
  const address = heap.temporary(lists.length);
  for (let i = 0; i < lists.length; i++) wasm.HEAPU8[address + i] = heap.flags(PARTS, lists[i], 'eachParts');
  return address;
}

/** A temporary `sinew_pose_input`. It is written field by field, as the general copying makes garbage. */
function copyPoseInput(animator: Animator, input: PoseInput): number {
  const { heap, wasm } = animator.runtime;
  const {
    transforms = NONE,
    nodes,
    parts,
    eachParts,
    modelSpace = false,
    weights = NONE,
    targets,
  } = check.keys(input, KEYS, 'a pose');
  const count = transformCount(transforms);
  if (parts?.length === 0) check.refuse('parts', 'one part or more', parts);
  const { size, fields } = t.sinew_pose_input;
  const address = heap.temporary(size);
  wasm.HEAPU8.fill(0, address, address + size);
  heap.setAddress(address, size);
  heap.setAddress(address + fields.transforms[0], heap.copyFloats(transforms, 'transforms'));
  heap.setAddress(address + fields.transformCount[0], count);
  heap.setAddress(
    address + fields.nodes[0],
    nodes ? copyIndices(animator, check.list(nodes, 'nodes', count), findNode) : 0,
  );
  heap.setAddress(address + fields.parts[0], parts ? heap.flags(PARTS, parts, 'parts') : 0);
  if (eachParts) {
    const lists = check.list(eachParts, 'eachParts', count);
    heap.setAddress(address + fields.eachParts[0], copyEachParts(animator.runtime, lists));
  }
  heap.setAddress(address + fields.modelSpace[0], check.bool(modelSpace, 'modelSpace'));
  heap.setAddress(address + fields.weights[0], heap.copyFloats(weights, 'weights'));
  heap.setAddress(address + fields.weightCount[0], weights.length);
  heap.setAddress(
    address + fields.targets[0],
    targets ? copyIndices(animator, check.list(targets, 'targets', weights.length), findTarget) : 0,
  );
  return address;
}

const runtimeOf = (layer: Layer) => posesOf(check.instance(layer, Layer, 'layer').animator, 'layer');

/** Makes a state play what `setPose` gives, and creates the state if need be. In a graph, `"pose": true` does so. */
export function assignPose(layer: Layer, state: string): void {
  const { c } = runtimeOf(layer);
  c.sinew_layer_assign_pose(layer.host, layer.index, state);
}

/**
 * Gives a layer's pose states a copy of a pose, in place of the whole last one; null gives nothing. With numbers for its
 * nodes and targets it makes no garbage.
 */
export function setPose(layer: Layer, pose: PoseInput | null): void {
  const { heap, wasm } = runtimeOf(layer);
  const { host, index, animator } = layer;
  const mark = heap.mark();
  try {
    const input = pose === null ? 0 : copyPoseInput(animator, pose);
    heap.succeed(wasm._sinew_layer_set_pose(host, index, input, heap.error));
  } finally {
    heap.release(mark);
  }
}
