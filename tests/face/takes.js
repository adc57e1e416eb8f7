// Faces through the program: declaring them, their faults, and what becomes of a VRM's in each command.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { assertNear, attempt, example, run, sample, scratch, write } from '../support/program.js';
import { FACE, animation, avatar } from './avatar.js';

const fox = example('character.glb');
/** The fox's targets are blink, smile, frown, aa, ee and oo. @param {import('../support/program.js').Frame} frame */
const faceOf = (frame) => frame.nodes.find((node) => node.weights)?.weights ?? [];
const last = (/** @type {object} */ take) =>
    sample(write('take.json', { fps: 10, duration: 0.5, ...take })).slice(-1)[0];
const set = (/** @type {string} */ expression, value = 1) => ({ do: 'setExpression', expression, value });
const grin = { grin: { targets: { smile: 1, aa: 0.5 } } };

test("a graph file's expression is played by a clip, and masked by its name", () => {
    const layer = (/** @type {object} */ mask) => ({
        name: 'Face',
        mask,
        states: [{ name: 'Grin', defaultState: true }],
    });
    const curves = [
        { node: 'Face', target: 'grin', times: [0], values: [0.8] },
        { node: 'Face', target: 'blink', times: [0], values: [1] },
    ];
    const played = (/** @type {object} */ mask) => {
        const graph = write('face.graph.json', { expressions: grin, layers: [layer(mask)] });
        assert.doesNotMatch(attempt('check', graph, '--model', fox).stderr, /grin/);
        return faceOf(last({ model: fox, graph, clips: [{ name: 'Grin', curves }] }));
    };
    assertNear(played({ Face: { targets: ['grin'], weight: 0.5 } }), [0, 0.4, 0, 0.2, 0, 0], 'by its name');
    assertNear(played({ Face: { targets: ['blink'] } }), [1, 0, 0, 0, 0, 0], 'left out');
    assertNear(played({ Face: true }), [1, 0.8, 0, 0.4, 0, 0], 'with the whole mesh');
    assertNear(played({ Spine: { children: true } }), [0, 0, 0, 0, 0, 0], 'with the body');
});

test('an expression glides over a time', () => {
    const frame = last({ model: fox, expressions: grin, script: [{ ...set('grin'), time: 2 }] });
    assertNear(faceOf(frame), [0, 0.25, 0, 0.125, 0, 0], 'weights');
});

test('a mirrored clip swaps expressions with sides, and looks the other way', () => {
    const model = write('avatar.gltf', avatar(1, 1, true));
    const curves = [
        { expression: 'lookLeft', times: [0], values: [1] },
        { property: 'face:gaze', times: [0], values: [[0.3, 0.2]] },
    ];
    const clips = [
        { name: 'Left', curves },
        { clip: 'Left', name: 'Right', mirror: true },
    ];
    const { properties = {} } = last({ model, clips, script: [{ do: 'playAnim', clip: 'Right' }] });
    assertNear([...properties['expression:lookLeft'], ...properties['expression:lookRight']], [0, 1], 'looks');
    assertNear(properties['face:gaze'], [-0.3, 0.2], 'the gaze');
});

test('faults name their cause and place', () => {
    const bulge = (/** @type {object[]} */ ...drivers) => ({ correctives: [{ target: 'aa', drivers }] });
    for (const [take, words] of /** @type {[object, RegExp][]} */ ([
        [{ expressions: grin, script: [set('grim')] }, /no expression named "grim"; did you mean "grin"/],
        [{ expressions: { grin: { targets: { smlie: 1 } } } }, /"smlie"; did you mean "smile"/],
        [{ expressions: { grin: { targets: [{ target: 'aa', node: 'Head' }] } } }, /"grin": node "Head"/],
        [{ expressions: { grin: { overrideBlink: 'bock' } } }, /did you mean "block"/],
        [{ expressions: { grin: { properties: { glow: 1 } } } }, /no property named "glow"/],
        [{ expressions: [] }, /"expressions"/],
        [bulge(), /at least one driver/],
        [bulge({ joint: 'Forarm_L', toDegrees: 90 }), /did you mean ".*Forearm_L"/],
        [bulge({ joint: 'Head', toDegrees: 0 }), /starts where it ends/],
        [bulge(...Array(9).fill({ target: 'ee' })), /9 drivers, and the limit is 8/],
        [bulge({ target: 'eee' }), /corrective "aa": no morph target named "eee"/],
        [{ gaze: {} }, /no node has the role "leftEye"/],
        [{ gaze: { type: 'expression' } }, /no expression named lookLeft/],
        [{ script: [{ do: 'setGaze', target: [0, 1, 1] }] }, /has no gaze/],
    ])) {
        const { status, stderr } = attempt('check', write('take.json', { model: fox, ...take }));
        assert.equal(status, 1, stderr);
        assert.match(stderr, words);
        assert.match(stderr, /take\.json:1:\d+/);
    }
});

test('a VRM that is asked for nothing plays as the plain glTF does', () => {
    const vrm = avatar(1, 1, true);
    const plain = { ...vrm, extensions: undefined, extensionsUsed: undefined };
    assert.deepEqual(last({ model: write('avatar.gltf', vrm) }), last({ model: write('plain.gltf', plain) }));
});

const script = [set('happy', 0.7), set('smug', 0.6), { do: 'setGaze', target: [1, 2, 0.5] }];

for (const version of /** @type {const} */ ([0, 1]))
    test(`the face of version ${version} survives converting, cooking and baking`, () => {
        const model = write('avatar.gltf', avatar(2, version, true));
        const wanted = last({ model, script });
        const assertSame = (/** @type {typeof wanted} */ frame, /** @type {string} */ what) => {
            assertNear(faceOf(frame), faceOf(wanted), what);
            frame.nodes.forEach(({ world }, i) => assertNear(world, wanted.nodes[i].world, what));
            for (const [name, value] of Object.entries(wanted.properties ?? {}))
                if (name.startsWith('/')) assertNear(frame.properties?.[name] ?? [], value, `${what}: ${name}`);
        };
        const face = (/** @type {string} */ path) => {
            const { expressions, gaze } = JSON.parse(run('info', path, '--json').stdout);
            return { expressions, gaze };
        };
        assert.equal(face(model).expressions.length, 13);
        run('convert', model, '-o', 'copy.vrm');
        run('cook', model, '-o', 'copy.sinew');
        for (const copy of ['copy.vrm', 'copy.sinew']) {
            assertSame(last({ model: copy, script }), copy);
            assert.deepEqual(face(copy), face(model));
        }
        run('bake', write('take.json', { model, script, duration: 1 }), '-o', 'baked.glb');
        const [{ name }] = JSON.parse(run('info', 'baked.glb', '--json').stdout).clips;
        assertSame(last({ model: 'baked.glb', script: [{ do: 'playAnim', clip: name }] }), 'baked');
    });

test("a take's face survives cooking", () => {
    const take = {
        ...JSON.parse(readFileSync(example('features/expressions.take.json'), 'utf8')),
        model: example('hare.glb'),
    };
    run('cook', write('whole.json', take), '--floats', '-o', 'hare.sinew');
    const { script, fps, duration } = take;
    const cooked = sample(write('take.json', { model: join(scratch, 'hare.sinew'), script, fps, duration }));
    sample('whole.json').forEach((frame, i) => assertNear(faceOf(cooked[i]), faceOf(frame), `frame ${i}`));
});

test('a VRM animation moves any humanoid, and the expressions that it has', () => {
    const take = { model: fox, expressions: { happy: grin.grin }, script: [{ do: 'playAnim', clip: 'Motion' }] };
    const file = write('motion.vrma', animation(5));
    const frame = last({ ...take, clips: [{ file, name: 'Motion' }] });
    const happy = sample(file, '--fps', '10')[5].nodes[FACE].world[12];
    assertNear(faceOf(frame), [0, happy, 0, happy / 2, 0, 0], 'weights');
    const rest = last({ model: fox });
    assert.ok(happy > 0.05 && frame.nodes.some(({ world }, i) => Math.abs(world[12] - rest.nodes[i].world[12]) > 0.02));
});

test('one with only a face plays too, by the name of its file', () => {
    const motion = animation(5);
    const channels = motion.animations[0].channels.slice(4);
    channels.forEach(({ target }) => (target.node -= FACE));
    const extensions = { VRMC_vrm_animation: { expressions: { preset: { happy: { node: 0 } } } } };
    const parts = { nodes: motion.nodes.slice(FACE), scenes: [{ nodes: [0, 1, 2] }] };
    const file = write('joy.vrma', {
        ...motion,
        ...parts,
        extensions,
        animations: [{ ...motion.animations[0], channels }],
    });
    const frame = last({
        model: fox,
        expressions: { happy: grin.grin },
        clips: [file],
        script: [{ do: 'playAnim', clip: 'joy' }],
    });
    const happy = sample(file, '--fps', '10')[5].nodes[0].world[12];
    assertNear(faceOf(frame), [0, happy, 0, happy / 2, 0, 0], 'weights');
});

test('a parameter drives an expression', () => {
    const graph = {
        expressions: grin,
        parameters: { joy: { name: 'joy', type: 'FLOAT', value: 0.6 } },
        layers: [{ name: 'Face', targets: { grin: 'joy' } }],
    };
    assertNear(faceOf(last({ model: fox, graph })), [0, 0.6, 0, 0.3, 0, 0], 'weights');
});

/** Copies of some JSON, each with one value replaced. @param {any} json @param {unknown} wrong @returns {Generator<unknown>} */
function* spoilt(json, wrong) {
    yield wrong;
    if (typeof json !== 'object') return;
    for (const key of Object.keys(json))
        for (const value of spoilt(json[key], wrong))
            yield Object.assign(Array.isArray(json) ? [...json] : { ...json }, { [key]: value });
}

test('a broken face never stops a model from loading and playing', () => {
    const [old, current, motion] = [avatar(1, 0, true), avatar(1, 1, true), animation(1)];
    old.extensions.VRM.blendShapeMaster.blendShapeGroups.length = 1;
    current.extensions.VRMC_vrm.expressions.preset = {};
    const wrongs = [-1, 1e99, 'text', [], null];
    let count = 0;
    for (const file of [old, current, motion]) {
        const [[name, { humanoid, meta, ...rest }]] = Object.entries(file.extensions);
        for (const face of spoilt(rest, undefined)) {
            const wrong = wrongs[count++ % wrongs.length];
            const text = JSON.stringify(
                { humanoid, meta, .../** @type {object} */ (face) },
                (_, value) => value ?? wrong,
            );
            run('sample', write('broken.gltf', { ...file, extensions: { [name]: JSON.parse(text) } }), '--frames', '0');
        }
    }
    assert.ok(count > 80);
    current.extensions.VRMC_vrm.expressions.custom.smug.morphTargetBinds[0].index = 99;
    const { stderr } = run(
        'check',
        write('take.json', { model: write('broken.gltf', current), script: [set('smug')] }),
    );
    assert.match(stderr, /warning.*custom\.smug\.morphTargetBinds\[0\].*left out/);
});
