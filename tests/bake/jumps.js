// A baked clip jumps where its take does, at any rate of baking, and a bare clip keeps its last pose.
import assert from 'node:assert/strict';
import test from 'node:test';

import { assertNear, sample, write } from '../support/program.js';
import { complaints } from '../support/validator.js';
import { assertSameFrames, bake, convert, play, replayInThree } from './replay.js';

const VISIBLE = '/nodes/0/extensions/KHR_node_visibility/visible';
const RATES = [0.7, 2, 7, 30, 60];

const model = write('nodes.gltf', {
    asset: { version: '2.0' },
    extensionsUsed: ['KHR_node_visibility'],
    nodes: [{ name: 'A', extensions: { KHR_node_visibility: { visible: true } } }, { name: 'B' }],
});

/** @type {(node: string, interpolation: string, times: number[], heights: number[]) => object} */
const heights = (node, interpolation, times, values) => ({
    node,
    channel: 'translation',
    interpolation,
    times,
    values: values.map((y) => [0, y, 0]),
});

const clips = [
    {
        name: 'Stairs',
        duration: 1,
        curves: [heights('A', 'STEP', [0, 0.13, 0.25, 0.27, 0.5, 0.9], [0, 1, 2, 3, 4, 5])],
    },
    { name: 'Fall', curves: [heights('A', 'LINEAR', [0, 1.03], [1, 0])] },
    { name: 'Jolt', curves: [heights('A', 'LINEAR', [0, 0.41, 0.41, 2], [0, 0.41, 3.41, 5])] },
    { name: 'Rise', curves: [heights('A', 'LINEAR', [0, 9], [0, 9]), heights('B', 'LINEAR', [0, 9], [0, 9])] },
    { name: 'High', curves: [heights('A', 'STEP', [0, 1], [7, 7])] },
    {
        name: 'Blink',
        curves: [{ property: VISIBLE, interpolation: 'STEP', times: [0, 0.31, 0.37], values: [1, 0, 1] }],
    },
    { name: 'Fade', curves: [{ property: VISIBLE, times: [0, 1.77], values: [1, 0] }] },
];

const graph = {
    layers: [
        {
            name: 'Base',
            states: [{ name: 'Fall' }, { name: 'High' }],
            transitions: [
                { from: 'Fall', to: 'High', exitTime: 0.37 },
                { from: 'High', to: 'Fall', exitTime: 0.23 },
            ],
        },
    ],
};

/** Each moves in straight lines between its jumps, so even a slow bake can be exact. */
const TAKES = {
    'a looped STEP curve': { script: [{ do: 'playAnim', clip: 'Stairs' }] },
    'one played backward': { script: [{ do: 'playAnim', clip: 'Stairs', playback: 'LOOP_BACKWARD', offset: 0.003 }] },
    'a loop that does not close': { script: [{ do: 'playAnim', clip: 'Fall' }] },
    'a repeated time': { script: [{ do: 'playAnim', clip: 'Jolt', playbackRate: 0.6 }] },
    'cuts at exit times': { graph },
    'steps added to smooth motion': {
        script: [
            { do: 'playAnim', clip: 'Rise' },
            { do: 'addLayer', layer: 'Top', blendType: 'ADDITIVE', weight: 0.01 },
            { do: 'playAnim', layer: 'Top', clip: 'Stairs' },
        ],
    },
    'visibility that steps': { script: [{ do: 'playAnim', clip: 'Blink', playback: 'ONCE_FORWARD' }] },
};

for (const [name, keys] of Object.entries(TAKES)) {
    test(name, async () => {
        const take = write('take.json', { model, clips, duration: 2.5, ...keys });
        const timing = { fps: 97, duration: 2 };
        const frames = sample(take, '--fps', '97', '--duration', '2');
        for (const rate of RATES) {
            const { bytes } = bake(take, '--fps', String(rate));
            assert.deepEqual(await complaints(bytes), []);
            assertSameFrames(play('baked.glb', timing, 0), frames);
            const poses = frames.map(({ time, nodes }) => ({ time, nodes }));
            assertSameFrames(await replayInThree(bytes, poses), poses);
        }
    });
}

test("a command's cut comes just after its frame", () => {
    const script = [
        { do: 'playAnim', clip: 'Rise' },
        { at: 1, do: 'playAnim', clip: 'High' },
    ];
    const take = write('take.json', { model, clips, fps: 2, duration: 2, script });
    bake(take);
    assertSameFrames(play('baked.glb', { fps: 100, duration: 2 }, 0), sample(take, '--fps', '100'));
});

test('a long clip still shows the frame before a cut', () => {
    const script = [{ at: 1, do: 'playAnim', clip: 'High' }];
    const take = write('take.json', { model, clips, fps: 1, duration: 600, script });
    bake(take);
    assertSameFrames(play('baked.glb', { fps: 1, duration: 3 }, 0), sample(take, '--duration', '3'));
});

test('root motion carries a cut along', () => {
    const stride = { node: 'B', channel: 'translation', times: [0, 1], values: [0, 0, 0, 0, 0, 2] };
    const take = write('take.json', {
        model,
        clips: [{ name: 'Hop', curves: [stride, heights('A', 'STEP', [0, 0.31], [0, 1])] }],
        rootMotion: { node: 'B', parts: ['z'] },
        duration: 2,
        script: [{ do: 'playAnim', clip: 'Hop' }],
    });
    bake(take, '--root-motion', '--fps', '2');
    for (const { time, nodes } of play('baked.glb', { fps: 17, duration: 1.9 }, 0)) {
        assertNear(nodes[0].world.slice(12, 15), [0, Number(time % 1 > 0.31), 2 * time], `at ${time}`);
    }
});

test('what only steps is written as STEP, and smooth motion beside it has a key at each frame', () => {
    const script = [
        { do: 'playAnim', clip: 'Rise' },
        { do: 'addLayer', layer: 'Top' },
        { do: 'playAnim', layer: 'Top', clip: 'Stairs', playback: 'ONCE_FORWARD' },
    ];
    const { json } = bake(write('take.json', { model, clips, fps: 10, duration: 1, script }));
    const samplers = json.animations[0].samplers;
    const kinds = samplers.map((/** @type {any} */ s) => `${s.interpolation} ${json.accessors[s.input].count}`);
    assert.deepEqual(kinds, ['STEP 6', 'LINEAR 11']);
});

test('visibility that fades switches where it crosses a half', () => {
    const script = [{ do: 'playAnim', clip: 'Fade', playback: 'ONCE_FORWARD' }];
    bake(write('take.json', { model, clips, fps: 2, duration: 2, script }));
    const shown = play('baked.glb', { fps: 100, duration: 2 }, 0).map((frame) => frame.properties?.[VISIBLE][0]);
    assert.deepEqual([shown.indexOf(0), shown.lastIndexOf(1)], [89, 88]);
});

test('a bare clip keeps its length and its last pose, wherever the frames fall', () => {
    const last = { name: 'Last', curves: [heights('A', 'STEP', [0, 1], [1, 0])] };
    const events = { Fall: [0, 1.03].map((time) => ({ time, name: `at ${time}` })) };
    convert(write('take.json', { model, clips: [...clips, last], events }));
    for (const rate of [...RATES, 100]) {
        for (const [clip, length, loops] of /** @type {const} */ ([
            ['Fall', 1.03, 1],
            ['Fall', 1.03, 2],
            ['Last', 1, 1],
        ])) {
            const longer = loops > 1 ? ['--duration', String(loops * length)] : [];
            const { json } = bake('converted.glb', '--clip', clip, '--fps', String(rate), ...longer);
            const end = loops * length;
            assertNear(json.accessors[json.animations[0].samplers[0].input].max, [end], 'the length');
            const ys = play('baked.glb', { fps: 100, duration: end + 0.5 }, 0).map(({ nodes }) => nodes[0].world[13]);
            const expected = [1, clip === 'Fall' ? 0.01 / length : 1, 0];
            assertNear([ys[0], ys[Math.round(100 * end) - 1], ys[ys.length - 1]], expected, `${clip} at ${rate}`);
            assert.equal(json.animations[0].extras?.sinew.events.length ?? 0, clip === 'Fall' ? 2 * loops : 0);
        }
    }
});
