// A model's own springs beside @pixiv/three-vrm's, at its 60 frames a second. The second argument has the public models.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import test from 'node:test';
import { Matrix4 } from 'three';

import { sample, write } from '../support/program.js';
import { loadInThreeVrm } from '../support/three-vrm.js';
import { version0, version1 } from './models.js';

/** @typedef {import('../support/program.js').Frame} Frame */

const FPS = 60;
/** Half a second each: x, y, z and the heading in degrees. */
const STOPS = [
    [0, 0, 0, 0],
    [0.6, 0, 0.3, 20],
    [-0.3, 0.2, 0.5, -50],
    [0, 0, 0, 0],
    [0, 0, 0, 0],
];

/** @type {(model: string, script: object[], springs: boolean) => Frame[]} */
function play(model, script, springs) {
    const moves = STOPS.slice(1).map(([x, y, z, headingDegrees], i) => {
        return { at: i / 2, do: 'setWorld', position: [x, y, z], headingDegrees, time: 0.5 };
    });
    return sample(write('take.json', { model, fps: FPS, duration: 2, springs, script: [...script, ...moves] }));
}

/** @type {(scene: import('three').Object3D, time: number) => void} */
function place(scene, time) {
    const leg = Math.min(Math.floor(2 * time), STOPS.length - 2);
    const [x, y, z, heading] = STOPS[leg].map((from, k) => from + (STOPS[leg + 1][k] - from) * (2 * time - leg));
    scene.position.set(x, y, z);
    scene.rotation.y = (heading * Math.PI) / 180;
}

/** three-vrm measures a bone from where its head is now to where its end was before the joints above it turned. */
function measureBonesAfresh(/** @type {any} */ joint) {
    const measure = joint._calcWorldSpaceBoneLength.bind(joint);
    joint._calcWorldSpaceBoneLength = () => {
        joint.child?.matrixWorld.multiplyMatrices(joint.bone.matrixWorld, joint.child.matrix);
        measure();
    };
}

/** @type {(model: string, animated: Frame[], mended: boolean) => Promise<number[][][]>} by frame and node */
async function playInThreeVrm(model, animated, mended) {
    const { gltf, nodes, springs } = await loadInThreeVrm(model);
    assert.ok(springs?.joints.size);
    if (mended) springs.joints.forEach(measureBonesAfresh);
    const roots = nodes.flatMap((node, i) => (node.parent === gltf.scene && gltf.animations.length ? [i] : []));
    return animated.map(({ nodes: posed }, frame) => {
        for (const i of roots) {
            new Matrix4().fromArray(posed[i].world).decompose(nodes[i].position, nodes[i].quaternion, nodes[i].scale);
        }
        place(gltf.scene, frame / FPS);
        gltf.scene.updateMatrixWorld(true);
        if (frame) springs.update(1 / FPS);
        else springs.reset();
        gltf.scene.updateMatrixWorld(true);
        const toModel = gltf.scene.matrixWorld.clone().invert();
        return nodes.map((node) => toModel.clone().multiply(node.matrixWorld).elements);
    });
}

/** The farthest apart that any node is, and the largest angle between its axes. */
function difference(/** @type {Frame[]} */ frames, /** @type {number[][][]} */ others) {
    const worst = { metres: 0, degrees: 0 };
    frames.forEach(({ nodes }, frame) =>
        nodes.forEach(({ world }, node) => {
            const apart = (/** @type {number} */ at) =>
                Math.hypot(...[0, 1, 2].map((k) => world[at + k] - others[frame][node][at + k]));
            const chord = Math.max(apart(0), apart(4), apart(8)) / Math.hypot(...world.slice(0, 3));
            worst.metres = Math.max(worst.metres, apart(12));
            worst.degrees = Math.max(worst.degrees, (Math.asin(Math.min(chord / 2, 1)) * 360) / Math.PI);
        }),
    );
    return worst;
}

/** @type {(model: string, script?: object[]) => void} */
function compare(model, script = []) {
    test(basename(model), { skip: !existsSync(model) && 'the public models are not there' }, async (t) => {
        const [animated, swinging] = [false, true].map((springs) => play(model, script, springs));
        const reference = await playInThreeVrm(model, animated, true);
        const [swing, mended] = [animated, swinging].map((frames) => difference(frames, reference));
        const stock = difference(swinging, await playInThreeVrm(model, animated, false));
        t.diagnostic(JSON.stringify({ swing, mended, stock }));
        assert.ok(swing.degrees > 10, 'the springs swing');
        assert.ok(mended.metres < 1e-4 && mended.degrees < 0.05, JSON.stringify(mended));
    });
}

const SWAY = [{ do: 'playAnim', clip: 'Sway' }];

test('every collider of the generated file is met', () => {
    const bare = version1();
    for (const spring of bare.extensions.VRMC_springBone.springs) delete spring.colliderGroups;
    const [free, held] = [bare, version1()].map((file) => play(write('model.gltf', file), SWAY, true));
    for (const end of [4, 8, 12, 16, 20]) {
        const pushed = held.map(({ nodes }, i) => Math.abs(nodes[end].world[12] - free[i].nodes[end].world[12]));
        assert.ok(Math.max(...pushed) > 0.05, `node ${end}`);
    }
});

compare(write('version-1.gltf', version1()), SWAY);
compare(write('version-0.gltf', version0()), SWAY);
compare(resolve(process.argv[3], 'models/VRM-Godette/Godette.vrm'));
for (const collider of ['sphere', 'plane', 'inside']) {
    compare(resolve(process.argv[3], `models/VRM-Springs/${collider}-collider.gltf`));
}
