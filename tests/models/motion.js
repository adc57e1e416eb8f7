// What the manual promises of the demo takes and of the character's clips.
import assert from 'node:assert/strict';
import test from 'node:test';

import { assertNear, example, run, sample, write } from '../support/program.js';

const model = example('character.glb');
/** @type {string[]} */
const names = JSON.parse(run('info', model, '--json').stdout).nodes.map(
    (/** @type {{name: string}} */ node) => node.name,
);

/**
 * A clip at each of its keys.
 * @param {string} clip
 * @param {number} frames
 */
function play(clip, frames) {
    const script = [{ do: 'playAnim', clip, playback: 'ONCE_FORWARD' }];
    return sample(write('take.json', { model, fps: 30, duration: frames / 30, script }));
}

/**
 * Where a point of a foot's sole is.
 * @param {import('../support/program.js').Frame} frame
 * @param {string} foot
 * @param {number} forward from below the ankle
 */
function sole(frame, foot, forward) {
    const m = frame.nodes[names.indexOf(foot)].world;
    return [0, 1, 2].map((i) => m[12 + i] - 0.09 * m[4 + i] + forward * m[8 + i]);
}

/** @type {[string, number, number][]} the clip, its frames, and those that a foot stays down for */
const GAITS = [
    ['WalkForward', 24, 13],
    ['TurnLeft', 24, 13],
    ['TurnRight', 24, 13],
    ['RunForward', 16, 5],
];
for (const [clip, length, contact] of GAITS) {
    test(`${clip} plants each foot`, () => {
        const frames = play(clip, length);
        for (const [foot, landing] of /** @type {const} */ ([
            ['Foot_L', 0],
            ['Foot_R', length / 2],
        ])) {
            for (let f = landing; f < Math.min(landing + contact, length); f++) {
                const slips = [-0.04, 0.1].map((forward) => {
                    const [a, b] = [sole(frames[f], foot, forward), sole(frames[f + 1], foot, forward)];
                    return Math.hypot(b[0] - a[0], b[1], b[2] - a[2]);
                });
                assert.ok(Math.min(...slips) < 0.001, `${foot}: heel and ball slip by ${slips} after frame ${f}`);
            }
        }
    });
}

test('the root travels and turns as stated', () => {
    /** @type {(clip: string, frames: number) => number[]} */
    const end = (clip, frames) => play(clip, frames)[frames].nodes[names.indexOf('Root')].world;
    assertNear(end('WalkForward', 24).slice(12, 15), [0, 0, 0.7 * 0.8], 'the walk');
    assertNear(end('RunForward', 16).slice(12, 15), [0, 0, (2 * 16) / 30], 'the run');
    assertNear(end('TurnLeft', 24).slice(8, 11), [1, 0, 0], 'forward after a left turn');
    assertNear(end('TurnRight', 24).slice(8, 11), [-1, 0, 0], 'forward after a right turn');
});

test('Shoot starts and ends on the first frame of Aim', () => {
    const shoot = play('Shoot', 10);
    const [aim, first, last] = [play('Aim', 1)[0], shoot[0], shoot[10]].map(({ nodes }) =>
        nodes.flatMap(({ world }) => world),
    );
    assertNear(first, aim, 'the start');
    assertNear(last, aim, 'the end');
});

/** @type {[string, string, string, string, number][]} a take, its left hand, neck and left foot, and a leg's length */
const TRIO = [
    ['fox', 'Hand_L', 'Neck', 'Foot_L', 0.38],
    ['hare', 'mixamorig:LeftHand', 'mixamorig:Neck', 'mixamorig:LeftFoot', 0.8],
    ['bear', 'hand_l', 'neck_01', 'foot_l', 0.275],
];
for (const [name, hand, neck, foot, leg] of TRIO) {
    test(`the trio's ${name} waves and smiles as it walks, jumps, and ends as it began`, () => {
        const take = example(`trio/${name}.take.json`);
        /** @type {{name: string}[]} */
        const nodes = JSON.parse(run('info', take, '--json').stdout).nodes;
        const frames = sample(take);
        /** @type {(frame: number, node: string) => import('../support/program.js').Frame['nodes'][0]} */
        const at = (frame, node) => frames[frame].nodes[nodes.findIndex((each) => each.name === node)];
        assert.ok(at(17, hand).world[13] > at(17, neck).world[13] && at(0, hand).world[13] < at(0, neck).world[13]);
        const step = (at(15, foot).world[14] - at(25, foot).world[14]) / leg;
        assert.ok(Math.abs(step - 0.52) < 0.05, `a step under the wave is ${step} legs long`);
        assert.ok(Math.max(...(at(10, 'Face').weights ?? [])) > 0.8);
        assert.ok(at(107, foot).world[13] > 0.25);
        for (const node of [hand, neck, foot]) assertNear(at(120, node).world, at(0, node).world, node);
    });
}

test('the takes have no problems', () => {
    for (const name of ['arm', 'character', 'shape', 'trio/fox', 'trio/hare', 'trio/bear']) {
        const { stdout, stderr } = run('check', example(`${name}.take.json`));
        assert.doesNotMatch(stdout + stderr, /warning:/);
    }
});
