// Poses a three.js scene from a sinew animator, in place of an AnimationMixer. Copy this file into your project.
import type { Animator } from 'sinew';
import { Mesh, type Object3D } from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';

/** `animator` plays the file that `gltf` was loaded from. Call the result with each frame's seconds. */
export function drive(gltf: GLTF, animator: Animator): (dt: number) => void {
  // Both libraries know a node by its index in the file; three.js rewrites the names.
  const nodeOf = (object: Object3D) => gltf.parser.associations.get(object)?.nodes;
  const objects: [node: number, object: Object3D][] = [];
  const morphs: [node: number, influences: number[], weights: Float32Array][] = [];
  gltf.scene.traverse((object) => {
    const node = nodeOf(object);
    if (node !== undefined) objects.push([node, object]);
    if (!(object instanceof Mesh && object.morphTargetInfluences)) return;
    // A node with several primitives becomes a group of meshes.
    const owner = node ?? nodeOf(object.parent!)!;
    morphs.push([owner, object.morphTargetInfluences, animator.pose.weights(owner)]);
  });

  const local = animator.localPose();
  return (dt) => {
    animator.update(dt);
    animator.localPose(local);
    for (const [node, object] of objects) {
      object.position.fromArray(local, 10 * node);
      object.quaternion.fromArray(local, 10 * node + 3);
      object.scale.fromArray(local, 10 * node + 7);
    }
    for (const [node, influences, weights] of morphs) {
      animator.pose.weights(node, weights);
      for (let target = 0; target < influences.length; target++) influences[target] = weights[target];
    }
  };
}
