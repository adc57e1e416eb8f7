// Expressions, the gaze and VRM animations, beside @pixiv/three-vrm. docs/models.md lists the differences.
// usage: three_vrm.js PROGRAM [SHARED_FOLDER]
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { VRMAnimationLoaderPlugin, VRMLookAtQuaternionProxy, createVRMAnimationClip } from '@pixiv/three-vrm-animation';
import { AnimationMixer, Matrix4, Quaternion, Vector3 } from 'three';

import { assertNear, sample, write } from '../support/program.js';
import { loadInThreeVrm } from '../support/three-vrm.js';
import { animation, avatar, dice, someTurn } from './avatar.js';

const models = join(process.argv[3] ?? '', 'models');
const skip = !existsSync(join(models, 'VRM-Godette'));
const PUBLIC = [
    'VRM-Godette/Godette.vrm',
    'VRM-DinoKid/leo.vrm',
    'VRM-Expressions/Overrides.vrm',
    'VRM-Expressions/Overridden.vrm',
];

/** @typedef {Awaited<ReturnType<typeof loadInThreeVrm>>} Loaded */
/** @typedef {import('../support/program.js').Frame} Frame */

// It warns of each thing in the made avatars that it passes over.
console.warn = () => {};

/** With bones, three-vrm looks up by the range for down, and the other way round. @param {string} model */
async function loadAvatar(model) {
    const loaded = await loadInThreeVrm(model);
    const { applier } = /** @type {any} */ (loaded.vrm).lookAt;
    if (applier.constructor.type === 'bone')
        [applier.rangeMapVerticalUp, applier.rangeMapVerticalDown] = [
            applier.rangeMapVerticalDown,
            applier.rangeMapVerticalUp,
        ];
    return loaded;
}

/** @param {any} node */
const weightsOf = (node) => node.morphTargetInfluences ?? node.children[0]?.morphTargetInfluences;

/** What three.js has for a property that is named by a pointer into a material. @param {Loaded} loaded @param {string} name */
function materialValue({ gltf }, name) {
    const [, , index, ...place] = name.split('/');
    /** @type {any} */
    let material;
    gltf.scene.traverse((/** @type {any} */ node) => {
        if (node.material && gltf.parser.associations.get(node.material)?.materials === Number(index))
            material = node.material;
    });
    return {
        baseColorFactor: () => [...material.color.toArray(), material.opacity],
        emissiveFactor: () => material.emissive.toArray(),
        scale: () => material.map.repeat.toArray(),
        offset: () => material.map.offset.toArray(),
    }[`${place.at(-1)}`]?.();
}

/** @param {Frame} frame @param {Loaded} loaded @param {string} what */
function assertSameFace(frame, loaded, what) {
    loaded.gltf.scene.updateMatrixWorld(true);
    frame.nodes.forEach(({ world, weights }, i) => {
        assertNear(world, loaded.nodes[i].matrixWorld.toArray(), `${what}: node ${i}`);
        if (weights) assertNear(weights, weightsOf(loaded.nodes[i]), `${what}: node ${i}'s weights`);
    });
    for (const [name, value] of Object.entries(frame.properties ?? {}))
        if (name.startsWith('/materials')) assertNear(value, materialValue(loaded, name), `${what}: ${name}`);
}

/** Sets some expressions, turns the head and looks somewhere, in each of many frames. @param {string} model */
async function compareFaces(model, seed = 1) {
    const roll = dice(seed);
    const loaded = await loadAvatar(model);
    const { expressionManager: face, lookAt, humanoid } = /** @type {any} */ (loaded.vrm);
    const names = Object.keys(face.expressionMap);
    const head = humanoid.getRawBoneNode('head');
    const byBones = lookAt.applier.constructor.type === 'bone';
    const gazes = byBones ? !!humanoid.getRawBoneNode('leftEye') : names.includes('lookLeft');
    const set = names.filter((name) => byBones || !gazes || !name.startsWith('look'));
    const front = lookAt.faceFront.z;
    const moments = Array.from({ length: 40 }, () => ({
        values: set.map(() => (roll() < 0.6 ? 0 : roll(-0.1, 1.2))),
        turn: head.quaternion.clone().multiply(someTurn(roll, 0.2)),
        target: [roll(-2, 2), roll(0, 3), front * roll(0.2, 2)],
    }));
    const script = moments.flatMap(({ values, turn, target }, at) => [
        ...values.map((value, i) => ({ at, do: 'setExpression', expression: set[i], value })),
        { at, do: 'setTransform', constraint: 'head', translation: head.position.toArray(), rotation: turn.toArray() },
        ...(gazes ? [{ at, do: 'setGaze', target }] : []),
    ]);
    const constraints = [{ name: 'head', type: 'SET_LOCAL', node: '@head' }];
    const frames = sample(write('take.json', { model, fps: 1, duration: moments.length, constraints, script }));
    moments.forEach(({ values, turn, target }, i) => {
        values.forEach((value, k) => face.setValue(set[k], value));
        head.quaternion.copy(turn);
        loaded.gltf.scene.updateMatrixWorld(true);
        if (gazes) lookAt.lookAt(new Vector3(...target));
        if (gazes) lookAt.update(0);
        face.update();
        assertSameFace(frames[i + 1], loaded, `${model}, moment ${i}`);
    });
}

for (const version of /** @type {const} */ ([0, 1]))
    for (const byBones of [true, false])
        test(`made avatars of version ${version} that look by ${byBones ? 'bones' : 'expressions'}`, async () => {
            for (const seed of [1, 2, 3])
                await compareFaces(write('avatar.gltf', avatar(seed, version, byBones)), seed);
        });

for (const name of PUBLIC) test(name, { skip }, () => compareFaces(join(models, name)));

/** The angle in degrees between two matrices' rotations. @param {number[]} a @param {Matrix4} b */
function degreesApart(a, b) {
    const [first, second] = [new Matrix4().fromArray(a), b].map((m) =>
        new Quaternion().setFromRotationMatrix(new Matrix4().extractRotation(m)),
    );
    return (first.normalize().angleTo(second.normalize()) * 180) / Math.PI;
}

/** The largest differences in a joint's rotation, in degrees, and in a morph weight. @param {string} model @param {string} file */
async function compareAnimation(model, file) {
    const loaded = await loadAvatar(model);
    const vrm = /** @type {any} */ (loaded.vrm);
    const [motion] = (await loadInThreeVrm(file, (parser) => new VRMAnimationLoaderPlugin(parser))).gltf.userData
        .vrmAnimations;
    vrm.humanoid.autoUpdateHumanBones = true;
    vrm.scene.add(Object.assign(new VRMLookAtQuaternionProxy(vrm.lookAt), { name: 'gaze' }));
    const mixer = new AnimationMixer(vrm.scene);
    mixer.clipAction(createVRMAnimationClip(motion, vrm)).play();
    const take = {
        model,
        clips: [{ file, name: 'Motion' }],
        fps: 12,
        duration: motion.duration - 0.1,
        script: [{ do: 'playAnim', clip: 'Motion' }],
    };
    const most = { degrees: 0, weight: 0, moved: 0 };
    for (const frame of sample(write('take.json', take)).slice(1)) {
        mixer.setTime(frame.time);
        for (const part of [vrm.humanoid, vrm.lookAt, vrm.expressionManager]) part.update(0);
        vrm.scene.updateMatrixWorld(true);
        frame.nodes.forEach(({ world, weights = [] }, i) => {
            most.degrees = Math.max(most.degrees, degreesApart(world, loaded.nodes[i].matrixWorld));
            most.weight = Math.max(most.weight, ...weights.map((w, k) => Math.abs(w - weightsOf(loaded.nodes[i])[k])));
            most.moved = Math.max(most.moved, ...weights);
        });
    }
    return most;
}

test('made animations', async () => {
    for (const version of /** @type {const} */ ([0, 1]))
        for (const byBones of [true, false]) {
            const most = await compareAnimation(
                write('avatar.gltf', avatar(4, version, byBones)),
                write('motion.vrma', animation(5)),
            );
            assert.ok(most.degrees < 0.1 && most.weight < 0.002 && most.moved > 0.1, JSON.stringify(most));
        }
});

test('a public animation', { skip }, async () => {
    const file = join(models, 'VRM-Springs/test.vrma');
    const [godette, leo] = [
        await compareAnimation(join(models, PUBLIC[0]), file),
        await compareAnimation(join(models, PUBLIC[1]), file),
    ];
    assert.ok(leo.degrees < 0.1, JSON.stringify(leo));
    // Her arms rest 4 degrees off the file's T-pose, which the retargeter takes out and three-vrm does not.
    assert.ok(godette.degrees < 4.1 && godette.weight < 1e-4 && godette.moved === 1, JSON.stringify(godette));
});
