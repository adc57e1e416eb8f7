// three.js has no masks, so it sits out `layered`.
import { readFile } from 'node:fs/promises';
import { AnimationMixer, REVISION, Texture } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { loadInThreeVrm } from '../../tests/support/three-vrm.js';
import { FRAME_TIME, phase, serve, sway } from '../protocol.mjs';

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

/** Only @pixiv/three-vrm's springs, with the matrices that they ask for: no mixer, and no pass over the scene. */
async function springs(/** @type {any} */ request) {
    console.warn = () => {}; // of the file's gaze, which is not measured
    const avatars = await Promise.all(Array.from({ length: request.count }, () => loadInThreeVrm(request.model)));
    const rest = avatars[0].nodes[request.node].position.x;
    let time = 0;
    const frame = () => {
        time += FRAME_TIME;
        avatars.forEach((avatar, i) => {
            avatar.nodes[request.node].position.x = rest + sway(time + phase(i));
            avatar.springs?.update(FRAME_TIME);
        });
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
