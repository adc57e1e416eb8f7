// Every public model and motion, converted and baked. The second argument is the folder that holds them.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import test from 'node:test';

import { sample, write } from '../support/program.js';
import { assertSameFrames, bake, convert, play, replay, replayInThree, validatorErrors } from './replay.js';

const shared = resolve(process.argv[3]);
if (!existsSync(join(shared, 'models'))) {
    process.exit(77);
}

/** @type {(folder: string) => string[]} */
const filesIn = (folder) =>
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
        entry.isDirectory() ? filesIn(join(folder, entry.name)) : [join(folder, entry.name)],
    );

/** @param {import('../support/program.js').Frame[]} frames */
const posesOf = (frames) => frames.map(({ time, nodes }) => ({ time, nodes }));

const timing = { fps: 3.1, duration: 4 / 3.1 };

for (const model of ['models', 'motion'].flatMap((folder) => filesIn(join(shared, folder)))) {
    if (!/\.(glb|gltf|vrm|fbx|bvh)$/.test(model)) {
        continue;
    }
    test(relative(shared, model), async () => {
        const converted = convert(model);
        assert.deepEqual(await validatorErrors(converted.bytes), []);
        const count = converted.json.animations?.length ?? 0;
        const clip = count >> 1;
        const script = count ? [{ do: 'playAnim', clip, playback: 'ONCE_FORWARD' }] : [];
        const take = write('take.json', { model, ...timing, script });
        const frames = sample(take);
        const vertices = ['--frames', '2', '--vertices'];
        const deformed = sample(take, ...vertices);
        assertSameFrames(play('converted.glb', { ...timing, script }, clip), frames);
        assertSameFrames(play('converted.glb', { ...timing, script }, clip, ...vertices), deformed);
        assertSameFrames(await replayInThree(converted.bytes, frames, clip), posesOf(frames));

        const baked = bake(take);
        assert.deepEqual(await validatorErrors(baked.bytes), []);
        assertSameFrames(replay(frames), frames);
        assertSameFrames(replay(frames, ...vertices), deformed);
        for (const compression of ['KHR_draco_mesh_compression', 'EXT_meshopt_compression']) {
            const has = [baked, converted].map(({ json }) => String(json.extensionsUsed).includes(compression));
            assert.deepEqual(has, [readFileSync(model).includes(compression), false]);
        }
    });
}
