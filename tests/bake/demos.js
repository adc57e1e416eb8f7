// The demo takes, baked, are valid and play the same in sinew and in three.js.
import assert from 'node:assert/strict';
import test from 'node:test';

import { assertNear, example, sample, write } from '../support/program.js';
import { complaints } from '../support/validator.js';
import { assertSameFrames, bake, replay, replayInThree, validatorErrors } from './replay.js';

for (const name of ['arm', 'character', 'shape']) {
    test(name, async () => {
        const take = example(`${name}.take.json`);
        const frames = sample(take);
        const { bytes, json } = bake(take, '--name', 'a "name"');
        assert.deepEqual(await complaints(bytes), []);
        assert.equal(json.animations[0].name, 'a "name"');
        assertSameFrames(replay(frames), frames);
        assertSameFrames(await replayInThree(bytes, frames), frames);
        const vertices = ['--frames', '40', '--vertices'];
        assertSameFrames(replay(frames, ...vertices), sample(take, ...vertices));
    });
}

test('root motion is left out with a warning, or kept on request', () => {
    const take = {
        model: example('character.glb'),
        fps: 30,
        duration: 0.8,
        script: [{ do: 'playAnim', clip: 'TurnLeft', playback: 'ONCE_FORWARD' }],
    };
    const travelling = sample(write('plain.json', take));
    const extracted = write('extracted.json', { ...take, rootMotion: { node: 'Root', parts: ['x', 'z', 'yaw'] } });

    assert.match(bake(extracted).stderr, /--root-motion/);
    assertSameFrames(replay(travelling), sample(extracted));

    assert.equal(bake(extracted, '--root-motion').stderr, '');
    replay(travelling).forEach((frame, f) =>
        assertNear(frame.nodes[1].world, travelling[f].nodes[1].world, 'the hips'),
    );
});

test('events fire in the same frames, with their payloads', () => {
    const events = {
        Walk: [
            { time: 0, name: 'start' },
            { time: 0.25, name: 'step', number: 2, string: 'left "foot"', ground: { kind: 'sand' } },
            { time: 99, name: 'end' },
        ],
    };
    const script = [
        { do: 'playAnim', clip: 'Walk' },
        { at: 1.5, do: 'setRate', playbackRate: 2.5 },
    ];
    const take = write('take.json', { model: example('character.glb'), fps: 20, duration: 3, events, script });
    /** @param {any[]} frames */
    const fired = (frames) =>
        frames.map((frame) => frame.events.map((/** @type {any} */ e) => [e.name, e.number, e.string, e.payload]));
    const frames = sample(take);
    assert.ok(fired(frames).flat().length >= 9);
    bake(take);
    assert.deepEqual(fired(replay(frames)), fired(frames));
});

test('props and clothing follow the character, and come and go', async () => {
    const take = write('take.json', {
        model: example('character.glb'),
        fps: 4,
        duration: 2,
        attachments: [
            { name: 'sword', model: example('sword.glb'), node: 'Grip_L', scale: [1, 2, 1], attached: false },
            { name: 'vest', model: example('vest.glb') },
            { name: 'spare', model: example('sword.glb'), node: 'Grip_L', attached: false },
        ],
        script: [
            { do: 'playAnim', clip: 'Walk' },
            { at: 0.5, do: 'attach', attachment: 'sword' },
            { at: 1, do: 'detach', attachment: 'vest' },
            { at: 1.5, do: 'detach', attachment: 'sword' },
        ],
    });
    /** @type {any[]} */
    const frames = sample(take, '--vertices');
    const { bytes, json } = bake(take);
    assert.deepEqual(await validatorErrors(bytes), []);
    const names = json.nodes.map((/** @type {any} */ node) => node.name);
    assert.deepEqual([names.includes('sword'), names.includes('spare')], [true, false]);
    assert.equal(names.filter((/** @type {string} */ name) => name === 'Hips').length, 1, 'one skeleton');

    /** @type {any[]} */
    const baked = replay(frames, '--vertices');
    assertSameFrames(baked, frames);
    /** @type {(frame: any, node: number) => boolean} */
    const shown = (frame, node) =>
        node < 0 ||
        (frame.properties[`/nodes/${node}/extensions/KHR_node_visibility/visible`]?.[0] !== 0 &&
            shown(
                frame,
                json.nodes.findIndex((/** @type {any} */ other) => other.children?.includes(node)),
            ));
    /** @param {any[]} meshes */
    const positions = (meshes) => meshes.flatMap((mesh) => mesh.positions.flat());
    frames.forEach((frame, f) => {
        const worn = baked[f].meshes
            .slice(frame.meshes.length)
            .filter((/** @type {any} */ m) => shown(baked[f], m.node));
        const wanted = frame.attachments.flatMap((/** @type {any} */ attachment) => attachment.meshes);
        assertNear(positions(worn), positions(wanted), `frame ${f}`);
    });
    const sword = (await replayInThree(bytes, frames)).map(({ nodes }) => nodes[names.indexOf('sword')].world[0] !== 0);
    assert.deepEqual(
        sword.map(Number),
        [0, 0, 0, 1, 1, 1, 1, 0, 0],
        'three.js knows no visibility, but scales it away',
    );
});
