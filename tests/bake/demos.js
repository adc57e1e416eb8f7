// The demo takes, baked, are valid and play the same in sinew and in three.js.
import assert from 'node:assert/strict';
import test from 'node:test';

import { assertNear, example, sample, write } from '../support/program.js';
import { complaints } from '../support/validator.js';
import { assertSameFrames, bake, replay, replayInThree } from './replay.js';

for (const name of ['arm', 'character', 'shape']) {
    test(name, async () => {
        const take = example(`${name}.take.json`);
        const frames = sample(take);
        const { bytes, json } = bake(take, '--name', 'a "name"');
        assert.deepEqual(await complaints(bytes), []);
        assert.equal(json.animations[0].name, 'a "name"');
        for (const sampler of json.animations[0].samplers) {
            assert.equal(json.accessors[sampler.input].count, frames.length);
        }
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
