// What bake and convert keep of a small hand-made file, and what they refuse.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import test from 'node:test';

import { assertNear, attempt, sample, scratch, write } from '../support/program.js';
import { complaints } from '../support/validator.js';
import { assertSameFrames, bake, convert, replay, validatorErrors } from './replay.js';

const PIXEL = Buffer.from(
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg==',
    'base64',
);
const COLOUR = '/materials/0/pbrMetallicRoughness/baseColorFactor';
const VISIBLE = '/nodes/1/extensions/KHR_node_visibility/visible';

/** A triangle under a matrix node. Its clip's data comes first, so that dropping it moves every other index. */
function model() {
    const keys = Buffer.concat([Buffer.from(Float32Array.of(0, 1, 1, 0, 0, 1, 0, 0, 1, 1).buffer), Buffer.of(1, 0)]);
    write('a b.bin', Buffer.from(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0).buffer));
    write('pixel.png', PIXEL);
    /** @type {(pointer: string, sampler: number) => object} */
    const channel = (pointer, sampler) => ({
        sampler,
        target: { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } },
    });
    return {
        asset: { version: '2.0', copyright: 'Zoë' },
        extensionsUsed: ['KHR_animation_pointer', 'KHR_node_visibility'],
        scenes: [{ nodes: [0] }],
        nodes: [
            { matrix: [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 5, 6, 7, 1], children: [1], extras: { mesh: 7 } },
            { mesh: 0, extensions: { KHR_node_visibility: { visible: true } } },
        ],
        meshes: [{ primitives: [{ attributes: { POSITION: 3 }, material: 0 }] }],
        materials: [{ pbrMetallicRoughness: { roughnessFactor: 0.25 } }],
        images: [{ uri: 'pixel.png', name: 'file' }, { uri: `data:image/png;base64,${PIXEL.toString('base64')}` }],
        animations: [
            {
                channels: [COLOUR, VISIBLE].map(channel),
                samplers: [
                    { input: 0, output: 1 },
                    { input: 0, output: 2, interpolation: 'STEP' },
                ],
            },
        ],
        accessors: [
            { bufferView: 0, componentType: 5126, count: 2, type: 'SCALAR', min: [0], max: [1] },
            { bufferView: 0, byteOffset: 8, componentType: 5126, count: 2, type: 'VEC4' },
            { bufferView: 0, byteOffset: 40, componentType: 5121, count: 2, type: 'SCALAR' },
            { bufferView: 1, componentType: 5126, count: 3, type: 'VEC3', min: [0, 0, 0], max: [1, 1, 0] },
        ],
        bufferViews: [
            { buffer: 0, byteLength: 42 },
            { buffer: 1, byteLength: 36, target: 34962 },
        ],
        buffers: [
            { byteLength: 42, uri: `data:application/octet-stream;base64,${keys.toString('base64')}` },
            { byteLength: 36, uri: 'a%20b.bin' },
        ],
    };
}

test('files and data URIs are embedded, and matrices become transforms', async () => {
    const source = model();
    const script = [{ do: 'playAnim', clip: 0, playback: 'ONCE_FORWARD' }];
    const take = write('take.json', { model: write('model.gltf', source), fps: 4, duration: 1.5, script });
    const { bytes, json, view } = bake(take);
    assert.deepEqual(await complaints(bytes), []);
    assert.deepEqual([json.asset, json.materials, json.nodes[1]], [source.asset, source.materials, source.nodes[1]]);
    assert.deepEqual([json.nodes[0].matrix, json.nodes[0].extras], [undefined, { mesh: 7 }]);
    assert.deepEqual([view(json.images[0].bufferView), view(json.images[1].bufferView)], [PIXEL, PIXEL]);
    assert.equal(json.images[0].name, 'file');
    assert.equal(json.accessors.length, 5, "the positions, and the new clip's four");

    const frames = sample(take, '--vertices');
    assert.deepEqual([frames[2].properties?.[COLOUR], frames[5].properties?.[VISIBLE]], [[0.5, 0, 0.5, 1], [0]]);
    assertSameFrames(replay(frames, '--vertices'), frames);
});

/**
 * The triangle on two joints.
 * @param {Float32Array | Uint8Array} weights
 * @param {number} unused the joint in the places without weight
 */
function skinned(weights, unused = 0) {
    const source = model();
    const joints = Buffer.from([0, 1, 2].flatMap((i) => [0, weights[4 * i + 1] ? 1 : unused, unused, unused]));
    write('skin.bin', Buffer.concat([joints, Buffer.from(weights.buffer)]));
    const type = weights instanceof Float32Array ? { componentType: 5126 } : { componentType: 5121, normalized: true };
    return {
        ...source,
        scenes: [{ nodes: [0, 2] }],
        nodes: [source.nodes[0], { extensions: source.nodes[1].extensions }, { mesh: 0, skin: 0 }],
        skins: [{ joints: [0, 1], skeleton: 0 }],
        meshes: [{ primitives: [{ attributes: { POSITION: 3, JOINTS_0: 4, WEIGHTS_0: 5 } }] }],
        accessors: [
            ...source.accessors,
            { bufferView: 2, componentType: 5121, count: 3, type: 'VEC4', max: [0, unused || 1, unused, unused] },
            { bufferView: 3, ...type, count: 3, type: 'VEC4' },
        ],
        bufferViews: [
            ...source.bufferViews,
            { buffer: 2, byteLength: 12 },
            { buffer: 2, byteOffset: 12, byteLength: weights.byteLength },
        ],
        buffers: [...source.buffers, { byteLength: 12 + weights.byteLength, uri: 'skin.bin' }],
    };
}

const HALVES = Float32Array.of(0.5, 0.5, 0, 0, 0.5, 0.5, 0, 0, 0.5, 0.5, 0, 0);

test('skin weights are scaled to sum to 1, and joints out of range are cleared', async () => {
    for (const [weights, expected] of [
        [
            Float32Array.of(3, 1, 0, 0, 0.25, 0.25, 0, 0, 0, 0, 0, 0),
            Float32Array.of(0.75, 0.25, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0),
        ],
        [
            Uint8Array.of(127, 127, 0, 0, 4, 1, 0, 0, 0, 0, 0, 0),
            Float32Array.of(0.5, 0.5, 0, 0, 0.8, 0.2, 0, 0, 1, 0, 0, 0),
        ],
    ]) {
        const { bytes, json, view } = bake(write('model.gltf', skinned(weights, 255)));
        assert.deepEqual(await complaints(bytes), []);
        const baked = view(json.accessors[json.meshes[0].primitives[0].attributes.WEIGHTS_0].bufferView);
        assertNear([...new Float32Array(new Uint8Array(baked).buffer)], [...expected], 'weights');
        assert.deepEqual(json.skins, [{ joints: [0, 1], skeleton: 0 }]);
    }
});

test('joints without a common root get one', async () => {
    const source = skinned(HALVES);
    const apart = {
        ...source,
        scenes: [{ nodes: [1, 2, 0], name: 'Main' }, { nodes: [3, 4, 5] }],
        nodes: [{ rotation: [0, 0, 2, 0] }, ...source.nodes.slice(1), {}, { children: [6] }, {}, {}],
        skins: [...source.skins, { joints: [5, 3] }, { joints: [6, 3] }],
    };
    const frames = sample(write('model.gltf', apart), '--vertices');
    const { bytes, json } = bake('model.gltf');
    assert.deepEqual(await complaints(bytes), []);
    assert.deepEqual(json.nodes.slice(7), [{ children: [0, 1] }, { children: [3, 4, 5] }]);
    assert.deepEqual(json.scenes, [{ nodes: [7, 2], name: 'Main' }, { nodes: [8] }]);
    assertSameFrames(replay(frames.slice(0, -1), '--vertices'), frames.slice(0, -1));
});

test('text that only the importer accepts becomes sound JSON', async () => {
    const text = JSON.stringify(model()).replace('"Zoë"', '"Zoë", // a note\n');
    const { bytes, json } = bake(write('model.gltf', Buffer.from(text, 'latin1')));
    assert.deepEqual(await complaints(bytes), []);
    assert.deepEqual([json.asset.copyright, json.materials], ['Zo?', model().materials]);
});

test('with an unknown extension no index moves', () => {
    const source = { ...model(), extensions: { ACME_table: { rows: 1 } } };
    source.extensionsUsed.push('ACME_table');
    const { json } = bake(write('model.gltf', source));
    assert.deepEqual([json.accessors.slice(0, 4), json.extensions], [source.accessors, source.extensions]);
});

test('a take in which nothing moves still has its length', async () => {
    const { bytes, json } = bake(write('take.json', { model: write('model.gltf', model()), fps: 2, duration: 3 }));
    assert.deepEqual(await complaints(bytes), []);
    assert.deepEqual(json.accessors[json.animations[0].samplers[0].input].max, [3]);
});

test('a missing image is a warning', () => {
    const { json, stderr } = bake(write('model.gltf', { ...model(), images: [{ uri: 'gone.png' }] }));
    assert.match(stderr, /images\[0\]/);
    assert.deepEqual(json.images, [{ uri: 'gone.png' }]);
});

test('convert leaves a missing image out, with the textures that use it', async () => {
    const materials = [{ name: 'Skin', normalTexture: { index: 0 }, occlusionTexture: { index: 1 } }];
    const images = [{ uri: 'gone.png' }, { uri: 'pixel.png' }];
    const source = { ...model(), animations: [], materials, images, textures: [{ source: 0 }, { source: 1 }] };
    const { bytes, json, view, stderr } = convert(write('model.gltf', source));
    assert.match(stderr, /images\[0\] cannot be read/);
    assert.deepEqual(await validatorErrors(bytes), []);
    assert.deepEqual(json.materials, [{ name: 'Skin', occlusionTexture: { index: 1 } }]);
    assert.deepEqual(view(json.images[1].bufferView), PIXEL);
});

test("a material's factors are clamped", async () => {
    const material = (/** @type {number} */ low, /** @type {number} */ high) => ({
        pbrMetallicRoughness: { baseColorFactor: [high, 0.5, low, 1], roughnessFactor: high },
        extras: { roughnessFactor: 7 },
    });
    const { bytes, json } = convert(write('model.gltf', { ...model(), materials: [material(-0.1, 1.5)] }));
    assert.deepEqual([await complaints(bytes), json.materials], [[], [material(0, 1)]]);
});

test('an image that glTF cannot hold becomes a PNG', async () => {
    write('red.tga', Uint8Array.of(0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 24, 0, 0, 0, 255, 0, 0, 255));
    const { bytes, json, view, stderr } = convert(write('model.gltf', { ...model(), images: [{ uri: 'red.tga' }] }));
    assert.deepEqual([stderr, await complaints(bytes)], ['', []]);
    const png = view(json.images[0].bufferView);
    assert.deepEqual([png.toString('latin1', 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)], ['PNG', 2, 1]);
});

test('what sinew does not read is carried over', async () => {
    const source = model();
    const light = { KHR_lights_punctual: { light: 0 } };
    const attributes = { POSITION: 3, _HEAT: 3 };
    const rich = {
        ...source,
        extensionsUsed: [...source.extensionsUsed, 'KHR_lights_punctual'],
        extensions: { KHR_lights_punctual: { lights: [{ type: 'point' }] } },
        extras: { id: 'ID', list: [], none: null },
        cameras: [{ type: 'perspective', perspective: { yfov: 1, znear: 0.1 } }],
        scenes: [{ nodes: [0] }, { name: 'Other', nodes: [2] }],
        nodes: [...source.nodes, { name: 'node_2', camera: 0, extensions: light }],
        meshes: [{ name: 'Used', primitives: [{ attributes, extras: [1] }] }, { primitives: [{ attributes }] }],
        animations: [{ ...source.animations[0], name: 'Blink', extras: { author: 'Zoë' } }],
    };
    write('model.gltf', Buffer.from(JSON.stringify(rich).replace('"ID"', '12345678901234567891')));
    for (const { bytes, json, view } of [bake('model.gltf'), convert('model.gltf')]) {
        assert.deepEqual(await complaints(bytes), []);
        for (const key of /** @type {const} */ (['asset', 'extensions', 'cameras', 'scenes', 'materials'])) {
            assert.deepEqual(json[key], rich[key]);
        }
        assert.deepEqual([json.nodes[0].name, json.nodes[2]], [undefined, rich.nodes[2]]);
        assert.ok(bytes.includes('"id":12345678901234567891,"list":[],"none":null'));
        assert.deepEqual([json.meshes[0].name, json.meshes[0].primitives[0].extras], ['Used', [1]]);
        for (const { primitives } of json.meshes) {
            const heat = view(json.accessors[primitives[0].attributes._HEAT].bufferView);
            assert.deepEqual(heat, readFileSync(`${scratch}/a b.bin`));
        }
    }
    assert.deepEqual(convert('model.gltf').json.animations[0].extras, { author: 'Zoë' });
});

test("a prop's materials keep their own textures", async () => {
    const textured = (/** @type {string} */ name) => ({
        ...model(),
        materials: [{ name, pbrMetallicRoughness: {}, occlusionTexture: { index: 0, strength: 0.5 } }],
        textures: [{ source: 1, sampler: 0 }],
        samplers: [{ name }],
    });
    const attachments = [{ model: write('prop.gltf', textured('Prop')), node: 'node_0' }];
    const { bytes, json } = bake(write('take.json', { model: write('model.gltf', textured('Host')), attachments }));
    assert.deepEqual(await validatorErrors(bytes), []);
    const material = json.materials[json.meshes[1].primitives[0].material];
    assert.deepEqual([material.name, material.occlusionTexture], ['Prop', { index: 1, strength: 0.5 }]);
    assert.deepEqual([json.textures[1], json.samplers[1]], [{ source: 3, sampler: 1 }, { name: 'Prop' }]);
});

test('a refusal names its cause and changes no file', () => {
    const { bytes } = bake(write('model.gltf', model()));
    write('broken.gltf', {
        ...model(),
        meshes: [...model().meshes, { primitives: [{ attributes: { POSITION: 9 } }] }],
    });
    const before = readdirSync(scratch);
    /** @type {[string[], number, RegExp][]} */
    const refusals = [
        [['model.gltf'], 2, /--output/],
        [['model.gltf', '-o', 'out.gltf'], 2, /\.glb/],
        [['model.gltf', '-o', 'nowhere/out.glb'], 1, /nowhere/],
        [['baked.glb', '-o', './baked.glb'], 1, /baked\.glb/],
        [['broken.gltf', '-o', 'baked.glb'], 1, /no index into its accessors/],
    ];
    for (const [words, status, message] of refusals) {
        const result = attempt('bake', ...words);
        assert.equal(result.status, status, result.stderr);
        assert.match(result.stderr, message);
    }
    assert.deepEqual(readdirSync(scratch), before);
    assert.deepEqual(readFileSync(`${scratch}/baked.glb`), bytes);
});
