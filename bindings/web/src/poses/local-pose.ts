import { Clip } from '../clip.js';
import * as t from '../generated/types.js';
import { addressOf, Handle, keepingModel } from '../handle.js';
import type { BlendType } from '../layer.js';
import { Mask } from '../mask.js';
import { Model } from '../model.js';
import { Pose, poseAddress } from '../pose.js';
import { TRANSFORM_FLOATS, type Key } from '../types.js';
import * as check from '../wasm/check.js';
import { transformCount } from './pose-input.js';
import { posesOf, type PosesRuntime } from './runtime.js';

/**
 * Every node's transform in its parent, with the morph weights and properties: sampling and blending for a program that
 * has its own state machine. Given indices and `out` arrays, its methods make no garbage.
 */
export class LocalPose extends Handle {
  /** @internal */
  static override readonly name = 'LocalPose';
  readonly model: Model;
  readonly #runtime: PosesRuntime;
  readonly #inModelSpace: Pose;

  /** A pose at rest. */
  constructor(model: Model) {
    const runtime = posesOf(check.instance(model, Model, 'model'), 'model');
    const { c } = runtime;
    const kept = model.address;
    const address = c.sinew_local_pose_create(model.rig, null);
    super(runtime, address, keepingModel(runtime, c.sinew_local_pose_destroy, address, kept));
    const pose = c.sinew_local_pose_to_model(address);
    this.model = model;
    this.#runtime = runtime;
    this.#inModelSpace = new Pose(model, () => this.address && pose);
  }

  /** Returns to rest. */
  reset(): this {
    this.#runtime.c.sinew_local_pose_reset(this.address);
    return this;
  }

  /** Becomes a clip's pose at a time, clamped to the clip, and at rest where that has no curve. */
  sample(clip: Clip, time: number): this {
    const { runtime, address } = this;
    const { c } = this.#runtime;
    c.sinew_clip_sample(addressOf(runtime, clip, Clip, 'clip'), time, address);
    return this;
  }

  /** Blends another pose onto this one as a layer would. An additive blend adds its difference from rest. */
  blend(other: LocalPose, weight: number, mask: Mask | null = null, blendType: BlendType = 'OVERWRITE'): this {
    const { runtime, address } = this;
    const { c } = this.#runtime;
    const masked = mask === null ? 0 : addressOf(runtime, mask, Mask, 'mask');
    c.sinew_local_pose_blend(address, addressOf(runtime, other, LocalPose, 'other'), weight, masked, blendType);
    return this;
  }

  /** Computes the pose in model space. It is always the same object, and changes only in this call. */
  toModel(): Pose {
    this.#runtime.c.sinew_local_pose_to_model(this.address);
    return this.#inModelSpace;
  }

  /** The reverse, from any pose of the same model, such as an animator's. Shear is dropped. */
  fromModel(pose: Pose): this {
    this.#runtime.c.sinew_local_pose_from_model(this.address, poseAddress(this.runtime, pose, 'pose'));
    return this;
  }

  /** Ten floats a node: translation, rotation and scale. */
  transforms(out?: Float32Array): Float32Array {
    return this.#get(0, this.model.nodes.length, out);
  }

  /** One node's ten floats. */
  transform(node: Key, out?: Float32Array): Float32Array {
    return this.#get(this.#node(node), 1, out);
  }

  /** Sets one node or more, from `first` on, with ten floats each. Rotations are normalised. */
  setTransforms(transforms: ArrayLike<number>, first: Key = 0): this {
    const { heap, wasm } = this.runtime;
    const node = this.#node(first);
    const count = transformCount(transforms);
    const mark = heap.mark();
    try {
      const floats = heap.copyFloats(transforms, 'transforms');
      heap.succeed(wasm._sinew_local_pose_set(this.address, node, count, floats, heap.error));
    } finally {
      heap.release(mark);
    }
    return this;
  }

  /** A node's morph weights, in the order of its `targets`. */
  weights(node: Key, out?: Float32Array): Float32Array {
    const index = this.#node(node);
    return this.#values(
      this.#runtime.c.sinew_pose_weights(this.#rest, index),
      this.model.nodes[index].targets.length,
      out,
    );
  }

  /** Sets all of a node's morph weights. */
  setWeights(node: Key, weights: ArrayLike<number>): this {
    const index = this.#node(node);
    check.list(weights, 'weights', this.model.nodes[index].targets.length);
    return this.#setValues(this.#runtime.c.sinew_pose_weights(this.#rest, index), weights, 'weights');
  }

  /** A property's floats. */
  property(property: Key, out?: Float32Array): Float32Array {
    const index = this.#property(property);
    return this.#values(
      this.#runtime.c.sinew_pose_property(this.#rest, index),
      this.model.properties[index].rest.length,
      out,
    );
  }

  /** Sets all of a property's floats. */
  setProperty(property: Key, value: ArrayLike<number>): this {
    const index = this.#property(property);
    check.list(value, 'value', this.model.properties[index].rest.length);
    return this.#setValues(this.#runtime.c.sinew_pose_property(this.#rest, index), value, 'value');
  }

  #node(node: Key): number {
    void this.address;
    return this.model.nodeIndex(node);
  }

  #property(property: Key): number {
    void this.address;
    return this.model.propertyIndex(property);
  }

  #get(first: number, count: number, out: Float32Array | undefined): Float32Array {
    const { c, heap } = this.#runtime;
    const mark = heap.mark();
    try {
      const floats = heap.temporary(4 * TRANSFORM_FLOATS * count);
      c.sinew_local_pose_get(this.address, first, count, floats);
      return heap.copyOut(floats, TRANSFORM_FLOATS * count, out);
    } finally {
      heap.release(mark);
    }
  }

  get #rest(): number {
    return this.#runtime.c.sinew_rig_rest_pose(this.model.rig);
  }

  /** All poses lay their values out alike, so an address in the rest pose says where they are in this one. */
  #offset(inRest: number): number {
    return inRest - this.runtime.heap.address(this.#rest + t.sinew_pose.fields.values[0]);
  }

  #values(inRest: number, count: number, out: Float32Array | undefined): Float32Array {
    return this.runtime.heap.copyOut(
      this.#runtime.c.sinew_local_pose_values(this.address) + this.#offset(inRest),
      count,
      out,
    );
  }

  #setValues(inRest: number, values: ArrayLike<number>, name: string): this {
    const { heap, wasm } = this.runtime;
    if (!values.length) return this;
    const mark = heap.mark();
    try {
      const floats = heap.copyFloats(values, name);
      heap.succeed(
        wasm._sinew_local_pose_set_values(this.address, this.#offset(inRest) / 4, values.length, floats, heap.error),
      );
    } finally {
      heap.release(mark);
    }
    return this;
  }
}
