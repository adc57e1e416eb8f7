import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { Animator, loadModel, updateCrowd } from 'sinew';
import * as full from 'sinew/full';
import { createMixer } from 'sinew/three';
import { AnimationMixer, BufferGeometry, Mesh, Object3D, Texture } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { GltfMaker } from './gltf-files.js';
import { example, failure, near, SHARED, WITH_SHARED } from './support.js';

/** @import {GLTF} from 'three/addons/loaders/GLTFLoader.js' */

const [POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES] = [0, 1, 2, 3, 4];
/** The modes of each mesh's primitives. All have two morph targets. */
const MESHES = [[TRIANGLES], [TRIANGLES, TRIANGLES], [POINTS], [LINES, LINE_LOOP, LINE_STRIP, POINTS]];

/** What a node does in a generated clip, at a time from 0 to 1. @type {(node: number, time: number) => Record<string, number[]>} */
const motionOf = (node, time) => ({
  translation: [node + 1, 1, 0].map((x) => x * time),
  rotation: [0, 0, Math.sin((node + 1) * 0.05 * time), Math.cos((node + 1) * 0.05 * time)],
  scale: [1, 1 + 0.1 * time, 1],
  weights: [time / (node + 2), 1 - time],
});

/** A file whose one clip moves every node in its own way. @type {(json: any) => Uint8Array} */
function generate(json) {
  const file = new GltfMaker();
  const POSITION = file.floats('VEC3', [0, 0, 0, 1, 0, 0, 0, 1, 0]);
  const input = file.floats('SCALAR', [0, 1]);
  const meshes = MESHES.map((modes) => ({
    primitives: modes.map((mode) => ({ mode, attributes: { POSITION }, targets: [{ POSITION }, { POSITION }] })),
  }));
  const clip = { name: 'all', samplers: /** @type {object[]} */ ([]), channels: /** @type {object[]} */ ([]) };
  for (const [node, { mesh }] of json.nodes.entries()) {
    for (const path of ['translation', 'rotation', 'scale', ...(mesh === undefined ? [] : ['weights'])]) {
      const type = path === 'weights' ? 'SCALAR' : path === 'rotation' ? 'VEC4' : 'VEC3';
      const output = file.floats(type, [...motionOf(node, 0)[path], ...motionOf(node, 1)[path]]);
      clip.channels.push({ sampler: clip.samplers.push({ input, output }) - 1, target: { node, path } });
    }
  }
  const cameras = [{ type: 'perspective', perspective: { yfov: 1, znear: 1 } }];
  Object.assign(file.json, { meshes, cameras, animations: [clip], scenes: [{ nodes: [0] }] }, json);
  return file.glb();
}

/** Node has no image decoder. @type {(bytes: Uint8Array) => Promise<GLTF>} */
const parse = (bytes) =>
  new GLTFLoader()
    .setMeshoptDecoder(MeshoptDecoder)
    .register(() => ({ name: 'blank textures', loadTexture: async () => new Texture() }))
    .parseAsync(new Uint8Array(bytes).buffer, '');

/** @type {(bytes: Uint8Array, clip?: number) => Promise<Animator>} */
async function playing(bytes, clip = 0) {
  const animator = new Animator(await loadModel(bytes, { skipMeshes: true }));
  animator.baseLayer.playAnim(clip);
  return animator;
}

/** Every object's world matrix and morph influences. @type {(root: Object3D) => number[]} */
function stateOf(root) {
  /** @type {number[]} */
  const state = [];
  root.updateMatrixWorld(true);
  root.traverse((/** @type {any} */ { matrixWorld, morphTargetInfluences = [] }) =>
    state.push(...matrixWorld.elements, ...morphTargetInfluences),
  );
  return state;
}

/** Plays a clip of a scene, and of a copy of it, beside an AnimationMixer. @param {Uint8Array} bytes */
async function compare(bytes, { scene = 0, clip = 0 } = {}) {
  const [ours, theirs] = [await parse(bytes), await parse(bytes)];
  const roots = [clone(ours.scenes[scene]), ours.scenes[scene]];
  const mixers = await Promise.all(roots.map(async (root) => createMixer(ours, await playing(bytes, clip), root)));
  // Without the tracks of other scenes, which it would warn of.
  const { tracks, duration } = theirs.animations[clip];
  const names = new Set();
  theirs.scenes[scene].traverse(({ name, uuid }) => names.add(name || uuid));
  theirs.animations[clip].tracks = tracks.filter(({ name }) => names.has(name.replace(/\.\w+$/, '')));
  const reference = new AnimationMixer(theirs.scenes[scene]);
  reference.clipAction(theirs.animations[clip]).play();
  const rest = stateOf(theirs.scenes[scene]);
  let moved = false;
  for (let step = 0; step < 3; step++) {
    reference.update(0.29 * duration);
    // three.js leaves quantised rotations a little off unit length.
    theirs.scenes[scene].traverse(({ quaternion }) => quaternion.normalize());
    const expected = stateOf(theirs.scenes[scene]);
    moved ||= expected.some((value, i) => value !== rest[i]);
    for (const mixer of mixers) near(stateOf(mixer.update(0.29 * duration).root), expected);
  }
  assert.ok(moved);
}

test('meshes, points and lines move and morph as under an AnimationMixer', () =>
  compare(generate({ nodes: [{ children: [1, 2, 3, 4, 5] }, ...[0, 1, 2, 3, 2].map((mesh) => ({ mesh }))] })));

test('nodes are told apart when their names are missing, repeated or rewritten', () => {
  const twins = [{}, {}, { name: 'a.b:c' }, { name: 'a.b:c' }, { name: 'abc' }, { mesh: 1 }, { mesh: 3 }];
  return compare(generate({ nodes: [{ children: [7, 2, 1, 4, 3, 6, 5] }, ...twins] }));
});

test('each of several scenes plays, also where they share nodes', async () => {
  const nodes = [{ name: 'A', children: [1] }, { name: 'B' }, { name: 'C', children: [3] }, { name: 'D' }, { mesh: 0 }];
  const bytes = generate({ nodes, scene: 1, scenes: [{ nodes: [0, 4] }, { nodes: [2] }, { nodes: [2, 0] }, {}] });
  for (const scene of [0, 1, 2]) await compare(bytes, { scene });
  const gltf = await parse(bytes);
  assert.equal((await createMixer(gltf, await playing(bytes))).root, gltf.scenes[1]);
});

test("a joint's or a camera's own primitives take its weights, and nothing else does", async () => {
  // An AnimationMixer misses a joint's, and mixes up the nodes that share a mesh, so the clip itself is the reference.
  for (const mesh of MESHES.keys()) {
    const nodes = [{ mesh, children: [1, 2] }, { mesh }, { mesh, camera: 0 }];
    const bytes = generate({ nodes, skins: [{ joints: [0] }] });
    const gltf = await parse(bytes);
    const prop = Object.assign(new Mesh(new BufferGeometry()), { morphTargetInfluences: [7, 7] });
    gltf.scene.children[0].add(prop, new Object3D());
    const mixer = await createMixer(gltf, await playing(bytes));
    for (const each of [mixer.clone(clone(gltf.scene)), mixer]) {
      /** @type {number[]} */
      const influences = [];
      each
        .update(0.5)
        .root.traverse((/** @type {any} */ part) => influences.push(...(part.morphTargetInfluences ?? [])));
      const expected = [0, 1, 2].flatMap((node) => MESHES[mesh].flatMap(() => motionOf(node, 0.5).weights));
      near(influences, [...expected, 7, 7]);
    }
  }
});

test("a pivot that three.js's exporter wrote is counted once", async () => {
  const bytes = generate({ nodes: [{ children: [1], extras: { pivot: [1, 2, 3] } }, { name: 'Lid' }] });
  const { root, animator } = (await createMixer(await parse(bytes), await playing(bytes))).update(0.5);
  root.updateMatrixWorld();
  near(root.children[0].children[0].matrixWorld.elements, animator.pose.matrix('Lid'));
});

test('copies play on their own, with masks and constraints, and keep their places', async () => {
  const bytes = readFileSync(example('character.glb'));
  const gltf = await parse(bytes);
  const first = await createMixer(gltf, new full.Animator(await full.loadModel(bytes)));
  const mixers = [first, first.clone(clone(gltf.scene))];
  first.animator.baseLayer.playAnim('Run');
  const { animator, root } = mixers[1];
  animator.baseLayer.playAnim('Walk');
  animator.addLayer('Arm', 0.7, { UpperArm_R: { children: true } }).playAnim('Wave');
  animator.addConstraint({ type: 'LOOK_AT', node: 'Head' }).setTarget([2, 1, 1]);
  root.position.x = 5;
  updateCrowd([first.animator, animator], 0.4);
  for (const mixer of mixers) {
    mixer.apply().root.updateMatrixWorld();
    for (const [node, { name }] of animator.model.nodes.entries()) {
      const expected = mixer.animator.pose.matrix(node);
      expected[12] += mixer === first ? 0 : 5;
      near(mixer.root.getObjectByName(name)?.matrixWorld.elements ?? [], expected);
    }
  }
  assert.notDeepEqual(first.animator.localPose(), animator.localPose());
});

test('the wrong model, root or argument is refused', async () => {
  const bytes = generate({ nodes: [{ children: [1] }, {}] });
  const [gltf, animator] = [await parse(bytes), await playing(bytes)];
  for (const nodes of [[{}], [{}, { children: [0] }]])
    await assert.rejects(createMixer(gltf, await playing(generate({ nodes }))), failure('ARGUMENT', /other nodes/));
  await assert.rejects(createMixer(gltf, animator, new Object3D()), failure('ARGUMENT', /none of the file's nodes/));
  // @ts-expect-error: the scene for the whole result
  await assert.rejects(createMixer(gltf.scene, animator), failure('ARGUMENT', /not only its scene/));
  // @ts-expect-error: a model for an animator
  await assert.rejects(createMixer(gltf, animator.model), failure('ARGUMENT', /must be a sinew Animator/));
});

const PUBLIC = [
  'AnimatedColorsCube/AnimatedColorsCube.glb',
  'AnimatedMorphCube/AnimatedMorphCube.glb',
  'BoxAnimated/BoxAnimated.glb',
  'Fox-Meshopt/Fox.glb',
  'Fox/Fox.glb',
  'InterpolationTest/InterpolationTest.glb',
  'KayKit-Knight/Knight.glb',
  'MorphStressTest/MorphStressTest.glb',
  'Quaternius-Character/Character.glb',
  'RecursiveSkeletons/RecursiveSkeletons.glb',
  'RiggedFigure/RiggedFigure.glb',
  'RiggedSimple/RiggedSimple.glb',
  'RobotExpressive/RobotExpressive.glb',
];

test('public models move as under an AnimationMixer', WITH_SHARED, async (t) => {
  for (const path of PUBLIC) await t.test(path, () => compare(readFileSync(join(SHARED, 'models', path))));
});
