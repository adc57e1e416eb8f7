// The entry point 'sinew/three': poses what three.js's GLTFLoader has loaded. It takes an animator from any other entry
// point, and uses only the types of three.js.
import type { Object3D } from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';
import { Animator } from '../animator.js';
import { SinewError } from '../error.js';
import { TRANSFORM_FLOATS } from '../types.js';
import * as check from '../wasm/check.js';
import { Scenes, type Drawable } from './objects.js';

/** Stands in for an `AnimationMixer`. It sets every node's position, quaternion, scale and morph influences. */
class Mixer {
  /** What plays: its layers, graph and parameters are the controls. */
  readonly animator: Animator;
  /** The scene that it poses. The root's own transform is yours, to place the character with. */
  readonly root: Object3D;
  readonly #scenes: Scenes;
  readonly #objects: { object: Object3D; at: number }[] = [];
  readonly #morphs: { node: number; weights: Float32Array; drawables: Drawable[] }[] = [];
  readonly #local: Float32Array;

  /** @internal */
  constructor(scenes: Scenes, animator: Animator, root: Object3D) {
    const [ours, theirs] = [check.instance(animator, Animator, 'animator').model.nodes, scenes.json.nodes ?? []];
    const isSameTree = theirs.every(({ children = [] }, node) => children.every((i) => ours[i]?.parent === node));
    if (ours.length !== theirs.length || !isSameTree)
      throw new SinewError('ARGUMENT', "the animator's model has other nodes than the glTF: load one file into both");
    if (!root?.isObject3D) check.refuse('the root', 'an Object3D', root);
    this.animator = animator;
    this.root = root;
    this.#scenes = scenes;
    this.#local = new Float32Array(TRANSFORM_FLOATS * ours.length);
    const nodes = scenes.find(root);
    for (const [object, node] of nodes) {
      // The loader makes a pivot of offsets that the file's nodes have, and so the pose too.
      if (object.pivot) object.pivot = null;
      this.#objects.push({ object, at: TRANSFORM_FLOATS * node });
      const weights = new Float32Array(ours[node].targets.length);
      if (weights.length) this.#morphs.push({ node, weights, drawables: scenes.primitives(object, nodes) });
    }
  }

  /** Updates the animator by some seconds, and applies its pose. */
  update(dt: number): this {
    this.animator.update(dt);
    return this.apply();
  }

  /** Only applies the pose, for an animator that something else has updated, such as `updateCrowd`. */
  apply(): this {
    const local = this.animator.localPose(this.#local);
    for (const { object, at } of this.#objects) {
      object.position.fromArray(local, at);
      object.quaternion.fromArray(local, at + 3);
      object.scale.fromArray(local, at + 7);
    }
    for (const { node, weights, drawables } of this.#morphs) {
      this.animator.pose.weights(node, weights);
      for (const { morphTargetInfluences: influences } of drawables)
        for (let target = 0; influences && target < influences.length; target++) influences[target] = weights[target];
    }
    return this;
  }

  /** A mixer for a copy of the scene, as `SkeletonUtils.clone` makes. By default it has a clone of this animator. */
  clone(root: Object3D, animator: Animator = this.animator.clone()): Mixer {
    return new Mixer(this.#scenes, animator, root);
  }
}

export type { Mixer };

/** `animator` plays the file that `gltf` was loaded from. `root` is any of its scenes, or a copy of one. */
export async function createMixer(gltf: GLTF, animator: Animator, root?: Object3D): Promise<Mixer> {
  if (!gltf?.parser) check.refuse('gltf', 'all that GLTFLoader gives, not only its scene', gltf);
  return new Mixer(await Scenes.of(gltf), animator, root ?? gltf.scene);
}
