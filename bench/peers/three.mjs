// three.js has no masks, so it sits out `layered`.
import { readFile } from 'node:fs/promises';
import { AnimationMixer, REVISION, Texture } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { loadInThreeVrm } from '../../tests/support/three-vrm.js';
import { FRAME_TIME, phase, serve } from '../protocol.mjs';

async function load(/** @type {string} */ path) {
    const loader = new GLTFLoader().register(() => ({ name: 'no images', loadTexture: async () => new Texture() }));
    return loader.parseAsync(new Uint8Array(await readFile(path)).buffer, '');
}

/** @param {any} request @param {(action: import('three').AnimationAction) => number} step gives the frame's `dt` */
async function crowd(request, step) {
    const file = await load(request.model);
    const clip = file.animations.find((each) => each.name === request.clip);
    if (!clip) throw new Error(`no clip named ${request.clip}`);
    const characters = Array.from({ length: request.count }, (_, i) => {
        const scene = clone(file.scene);
        const action = new AnimationMixer(scene).clipAction(clip).play();
        action.time = phase(i) * clip.duration;
        return { scene, action };
    });
    const frame = () => {
        for (const { scene, action } of characters) {
            action.getMixer().update(step(action));
            scene.updateMatrixWorld();
        }
    };
    return { frame, units: request.count };
}

/** With the spring manager of @pixiv/three-vrm, between the mixer and the scene's matrices. */
async function springs(/** @type {any} */ request) {
    console.warn = () => {}; // of the file's gaze, which is not measured
    const avatars = await Promise.all(Array.from({ length: request.count }, () => loadInThreeVrm(request.model)));
    const characters = avatars.map(({ gltf, springs }, i) => {
        const action = new AnimationMixer(gltf.scene).clipAction(gltf.animations[0]).play();
        action.time = phase(i) * action.getClip().duration;
        return { scene: gltf.scene, mixer: action.getMixer(), springs };
    });
    const frame = () => {
        for (const { scene, mixer, springs } of characters) {
            mixer.update(FRAME_TIME);
            if (request.springs) springs.update(FRAME_TIME);
            scene.updateMatrixWorld();
        }
    };
    return { frame, units: request.count };
}

await serve(`three.js r${REVISION}`, {
    play: (request) => crowd(request, () => FRAME_TIME),
    seek: (request) =>
        crowd(request, (action) => {
            action.time = Math.random() * action.getClip().duration;
            return 0;
        }),
    springs,
    load: async (request) => ({
        frame: async () => (await crowd({ ...request, count: 1 }, () => 0)).frame(),
        units: 1,
    }),
});
