// Bakes a take, and checks the result against it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AnimationMixer, LoopOnce } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

import { assertNear, run, sample, scratch, write } from '../support/program.js';

/** @typedef {import('../support/program.js').Frame} Frame */

/** @param {string[]} words the take, and options */
export function bake(...words) {
    const { stderr } = run('bake', ...words, '-o', 'baked.glb');
    const bytes = readFileSync(join(scratch, 'baked.glb'));
    const end = 20 + bytes.readUInt32LE(12);
    const json = JSON.parse(bytes.toString('utf8', 20, end));
    assert.equal(json.animations.length, 1);
    /** @param {number} index */
    const view = (index) =>
        bytes.subarray(end + 8 + json.bufferViews[index].byteOffset).subarray(0, json.bufferViews[index].byteLength);
    return { bytes, json, view, stderr };
}

/**
 * Plays the file that bake() last wrote, at the times of a take's frames.
 * @param {Frame[]} frames
 * @param {string[]} options of `sinew sample`
 */
export function replay(frames, ...options) {
    const duration = frames[frames.length - 1].time;
    const script = [{ do: 'playAnim', clip: 0, playback: 'ONCE_FORWARD' }];
    const take = { model: 'baked.glb', fps: (frames.length - 1) / duration, duration, script };
    return sample(write('replay.json', take), ...options);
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
 * @param {Frame[]} frames for their times
 * @returns {Promise<Frame[]>}
 */
export async function replayInThree(bytes, frames) {
    const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
    loader.register((parser) => {
        parser.assignTexture = async () => null;
        return { name: 'without textures' };
    });
    const gltf = await loader.parseAsync(new Uint8Array(bytes).buffer, '');
    /** @type {import('three').Mesh[]} */
    const nodes = await gltf.parser.getDependencies('node');
    const mixer = new AnimationMixer(gltf.scene);
    const action = mixer.clipAction(gltf.animations[0]).setLoop(LoopOnce, 1).play();
    action.paused = true;
    return frames.map(({ time }) => {
        action.time = time;
        mixer.update(0);
        gltf.scene.updateMatrixWorld(true);
        const posed = nodes.map((node) => {
            // A mesh of several primitives becomes a group of meshes.
            const meshes = [
                node,
                .../** @type {typeof nodes} */ (node.children).filter((child) => !nodes.includes(child)),
            ];
            const weights = meshes.find((mesh) => mesh.morphTargetInfluences)?.morphTargetInfluences;
            return { world: node.matrixWorld.toArray(), weights: weights?.slice() };
        });
        return { time, nodes: posed };
    });
}
