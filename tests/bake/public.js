// Public models, baked. The second argument is their folder.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import test from 'node:test';

import { sample } from '../support/program.js';
import { complaints } from '../support/validator.js';
import { assertSameFrames, bake, replay, replayInThree } from './replay.js';

const folder = process.argv[3];
if (!existsSync(folder)) {
    process.exit(77);
}

const MODELS = [
    'AnimatedColorsCube/AnimatedColorsCube.glb',
    'AnimatedMorphCube-Quantized/AnimatedMorphCube.gltf',
    'Animation_Node/Animation_Node_03.gltf',
    'Animation_Skin/Animation_Skin_06.gltf',
    'Accessor_Sparse/Accessor_Sparse_01.gltf',
    'CesiumMan-Draco/CesiumMan.gltf',
    'CubeVisibility/CubeVisibility.glb',
    'Fox-Meshopt/Fox.glb',
    'KayKit-Knight/Knight.glb',
    'RiggedFigure/RiggedFigure.glb',
    'RobotExpressive/RobotExpressive.glb',
    'SimpleSkin/SimpleSkin.gltf',
];

for (const name of MODELS) {
    test(name, async () => {
        const take = [resolve(folder, name), '--fps', '4', '--duration', '1.5'];
        const frames = sample(...take, '--vertices');
        const { bytes, json } = bake(...take);
        assert.deepEqual(
            (await complaints(bytes)).filter(({ severity }) => severity === 0),
            [],
        );
        assertSameFrames(replay(frames, '--vertices'), frames);
        // In Node, three.js has no Draco decoder.
        if (!json.extensionsRequired?.includes('KHR_draco_mesh_compression')) {
            const poses = frames.map(({ time, nodes }) => ({ time, nodes }));
            assertSameFrames(await replayInThree(bytes, poses), poses);
        }
    });
}
