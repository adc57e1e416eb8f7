// The demo models and takes, converted, are valid and play the same in sinew and in three.js.
import assert from 'node:assert/strict';
import test from 'node:test';

import { attempt, example, run, sample, write } from '../support/program.js';
import { complaints } from '../support/validator.js';
import { assertSameFrames, bake, convert, play, replayInThree } from './replay.js';

const timing = { fps: 7, duration: 1 };

/** @param {any} json */
const clipNames = (json) => json.animations.map((/** @type {any} */ animation) => animation.name);

for (const name of ['arm', 'character', 'shape']) {
    test(name, async () => {
        const model = example(`${name}.glb`);
        const { bytes, json, stderr } = convert(model);
        assert.deepEqual([stderr, await complaints(bytes)], ['', []]);
        assert.deepEqual(convert(model).bytes, bytes);
        const about = (/** @type {string} */ file) => JSON.parse(run('info', file, '--json').stdout);
        assert.deepEqual(about('converted.glb').nodes, about(model).nodes);
        for (const clip of json.animations.keys()) {
            const options = clip ? [] : ['--vertices'];
            const frames = play(model, timing, clip, ...options);
            assertSameFrames(play('converted.glb', timing, clip, ...options), frames);
            const poses = frames.map(({ time, nodes, meshes }) => ({ time, nodes, meshes }));
            assertSameFrames(await replayInThree(bytes, poses, clip), poses);
        }
    });
}

test("a take's own clips, properties and events play from the result", async () => {
    const curves = [
        { property: 'glow/~', times: [0, 0.2, 1], values: [0, 1, 0] },
        { node: 'Face', target: 'frown', times: [0, 0.2], values: [0, 1] },
    ];
    const script = [
        { do: 'playAnim', clip: 'Talk' },
        { do: 'addLayer', layer: 'Top' },
        { do: 'playAnim', layer: 'Top', clip: 'Alert' },
    ];
    const event = { time: 0.5, name: 'bark', number: 3, string: 'ö', loud: true };
    const take = write('take.json', {
        model: example('character.glb'),
        properties: [{ name: 'glow/~', value: 0.5 }],
        clips: [{ name: 'Alert', curves, duration: 1.5 }],
        events: { Alert: [event] },
        ...timing,
        script,
    });
    const { bytes, json } = convert(take);
    assert.deepEqual(
        (await complaints(bytes)).filter(({ severity }) => !severity),
        [],
    );
    assert.deepEqual(json.animations.at(-1).extras, { sinew: { events: [event] } });
    const frames = sample(take);
    const converted = sample(write('again.json', { model: 'converted.glb', ...timing, script }));
    assert.deepEqual(
        converted,
        frames.map((frame, f) => ({ ...frame, nodes: converted[f].nodes })),
    );
    assertSameFrames(converted, frames);
});

test('--clip keeps one clip', () => {
    assert.deepEqual(clipNames(convert(example('character.glb'), '--clip', 'Walk').json), ['Walk']);
    assert.match(attempt('convert', example('character.glb'), '--clip', 'Wlak', '-o', 'x.glb').stderr, /"Walk"/);
});

test("clips with an exporter's one name go by their files' names", () => {
    for (const clip of ['Walk', 'Idle']) {
        write(`${clip}-file.glb`, bake(example('character.glb'), '--clip', clip, '--name', 'mixamo.com').bytes);
    }
    const { json } = convert(write('take.json', { model: 'Walk-file.glb', clips: ['Idle-file.glb'] }));
    assert.deepEqual(clipNames(json), ['Walk-file', 'Idle-file']);
});

test('a BVH file is converted and baked', async () => {
    const joint = 'CHANNELS 3 Zrotation Xrotation Yrotation';
    const text = `HIERARCHY ROOT Hips { OFFSET 0 90 0 ${joint} JOINT Knee { OFFSET 0 -40 0 ${joint}
        End Site { OFFSET 0 -40 0 } } }\nMOTION\nFrames: 3\nFrame Time: 0.5\n0 0 0 0 0 0\n20 0 9 0 45 0\n40 5 0 0 80 0\n`;
    const frames = play(write('kick.bvh', Buffer.from(text)), timing, 0);
    for (const { bytes } of [convert('kick.bvh'), bake('kick.bvh', '--fps', '7')]) {
        assert.deepEqual(await complaints(bytes), []);
        assertSameFrames(play(write('kick.glb', bytes), timing, 0), frames);
        assertSameFrames(await replayInThree(bytes, frames), frames);
    }
});
