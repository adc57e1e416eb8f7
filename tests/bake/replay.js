// Bakes and converts, and checks the result against what it was made from.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AnimationClip, AnimationMixer, LoopOnce, Vector3 } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

import { assertNear, run, sample, scratch, write } from '../support/program.js';
import { complaints } from '../support/validator.js';

/** @typedef {import('../support/program.js').Frame} Frame */

/**
 * Runs a command that writes a GLB, and takes that apart.
 * @param {string} command
 * @param {string} name of the file
 * @param {string[]} words
 */
function produce(command, name, words) {
    const { stderr } = run(command, ...words, '-o', name);
    const bytes = readFileSync(join(scratch, name));
    const end = 20 + bytes.readUInt32LE(12);
    const json = JSON.parse(bytes.toString('utf8', 20, end));
    /** @param {number} index */
    const view = (index) =>
        bytes.subarray(end + 8 + json.bufferViews[index].byteOffset).subarray(0, json.bufferViews[index].byteLength);
    return { bytes, json, view, stderr };
}

/** @param {string[]} words the take, and options */
export function bake(...words) {
    const result = produce('bake', 'baked.glb', words);
    assert.equal(result.json.animations.length, 1);
    return result;
}

/** @param {string[]} words the model or take, and options */
export function convert(...words) {
    return produce('convert', 'converted.glb', words);
}

/**
 * Plays one of a model's clips once.
 * @param {string} model
 * @param {object} keys of the take, such as `fps` and `duration`
 * @param {number | string} clip
 * @param {string[]} options of `sinew sample`
 */
export function play(model, keys, clip, ...options) {
    const script = [{ do: 'playAnim', clip, playback: 'ONCE_FORWARD' }];
    return sample(write('play.json', { model, script, ...keys }), ...options);
}

/** @param {Uint8Array} bytes */
export async function validatorErrors(bytes) {
    return (await complaints(bytes)).filter(({ severity }) => severity === 0);
}

/**
 * Plays the file that bake() last wrote, at the times of a take's frames.
 * @param {Frame[]} frames
 * @param {string[]} options of `sinew sample`
 */
export function replay(frames, ...options) {
    const duration = frames[frames.length - 1].time;
    return play('baked.glb', { fps: (frames.length - 1) / duration, duration }, 0, ...options);
}

/**
 * @param {Frame[]} got
 * @param {Frame[]} want
 */
export function assertSameFrames(got, want) {
    assert.equal(got.length, want.length);
    want.forEach((frame, f) => {
        frame.nodes.forEach((node, n) => {
            assertNear(got[f].nodes[n].world, node.world, `frame ${f}, node ${n}, world`);
            assertNear(got[f].nodes[n].weights ?? [], node.weights ?? [], `frame ${f}, node ${n}, weights`);
        });
        for (const [name, value] of Object.entries(frame.properties ?? {})) {
            assertNear(got[f].properties?.[name] ?? [], value, `frame ${f}, ${name}`);
        }
        frame.meshes?.forEach((mesh, m) => {
            assertNear(got[f].meshes?.[m].positions.flat() ?? [], mesh.positions.flat(), `frame ${f}, mesh ${m}`);
        });
    });
}

/**
 * Plays a file's clip in three.js, without its textures, which need a browser.
 * @param {Uint8Array} bytes
 * @param {Frame[]} frames for their times, and the meshes whose vertices are wanted
 * @param {number} clip
 * @returns {Promise<Frame[]>}
 */
export async function replayInThree(bytes, frames, clip = 0) {
    const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
    loader.register((parser) => {
        parser.assignTexture = async () => null;
        return { name: 'without textures' };
    });
    const gltf = await loader.parseAsync(new Uint8Array(bytes).buffer, '');
    /** @type {import('three').Mesh[]} */
    const nodes = await gltf.parser.getDependencies('node');
    const mixer = new AnimationMixer(gltf.scene);
    const action = mixer
        .clipAction(gltf.animations[clip] ?? new AnimationClip('none', 0, []))
        .setLoop(LoopOnce, 1)
        .play();
    action.paused = true;
    /** @param {(typeof nodes)[0]} node a mesh of several primitives becomes a group of meshes */
    const meshesOf = (node) =>
        [node, .../** @type {typeof nodes} */ (node.children).filter((child) => !nodes.includes(child))].filter(
            (mesh) => mesh.isMesh,
        );
    return frames.map(({ time, meshes }) => {
        action.time = time;
        mixer.update(0);
        nodes.forEach((node) => node.parent || node.updateMatrixWorld(true));
        gltf.scene.updateMatrixWorld(true);
        const posed = nodes.map((node) => {
            const weights = meshesOf(node).find((mesh) => mesh.morphTargetInfluences)?.morphTargetInfluences;
            return { world: node.matrixWorld.toArray(), weights: weights?.slice() };
        });
        const deformed = /** @type {any[] | undefined} */ (meshes)?.map(({ node, primitive, positions }) => {
            const mesh = meshesOf(nodes[node])[primitive];
            const vertex = (/** @type {number} */ i) => mesh.localToWorld(mesh.getVertexPosition(i, new Vector3()));
            return { positions: [...positions.keys()].map((i) => vertex(i).toArray()) };
        });
        return { time, nodes: posed, meshes: deformed };
    });
}
