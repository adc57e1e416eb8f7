// VRM's node constraints beside @pixiv/three-vrm's. The second argument has the public models.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import test from 'node:test';
import { Quaternion } from 'three';

import { assertNear, attempt, run, sample, write } from '../support/program.js';
import { loadInThreeVrm } from '../support/three-vrm.js';

let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2 ** 30 - 1;
const rotation = () => new Quaternion(random(), random(), random(), random()).normalize().toArray();
const constrained = (/** @type {object} */ constraint) => ({
    VRMC_node_constraint: { specVersion: '1.0', constraint },
});
const file = (/** @type {object[]} */ nodes) => ({
    asset: { version: '2.0' },
    extensionsUsed: ['VRMC_node_constraint'],
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes,
});

/** Every kind and axis, on turned rests. Each follows a later node, so the file's order is the wrong one. */
function generated() {
    const kinds = [...'XYZ'].flatMap((axis) => [
        ['roll', { rollAxis: axis }],
        ['aim', { aimAxis: `Positive${axis}` }],
        ['rotation', {}],
        ['aim', { aimAxis: `Negative${axis}` }],
    ]);
    const placed = () => ({ translation: [random(), random(), random()], rotation: rotation() });
    /** @type {any[]} */
    const nodes = [{ ...placed(), scale: [2, 2, 2], children: [] }];
    [...kinds, undefined].forEach((kind, i) => {
        const source = nodes.length + 2 + Number(kind?.[0] === 'aim');
        const extensions =
            kind && constrained({ [`${kind[0]}`]: { source, weight: i % 3 ? 0.7 : undefined, ...Object(kind[1]) } });
        nodes[0].children.push(nodes.length);
        nodes.push({ ...placed(), children: [nodes.length + 1], extensions }, placed());
    });
    return file(nodes.map((node, i) => ({ name: `N${i}`, ...node })));
}

/** Gives every node a new rotation in each frame. */
async function compare(/** @type {string} */ model) {
    const { gltf, nodes, constraints } = await loadInThreeVrm(model);
    assert.ok(constraints?.constraints.size);
    const names = JSON.parse(run('info', model, '--json').stdout).constraints.map(
        (/** @type {any} */ { node }) => node,
    );
    assert.equal(names.length, constraints.constraints.size);
    const poses = Array.from({ length: 8 }, () => nodes.map(rotation));
    const script = poses.flatMap((pose, at) =>
        pose.map((turn, i) => {
            const [translation, scale] = [nodes[i].position.toArray(), nodes[i].scale.toArray()];
            return { at, do: 'setTransform', constraint: `set ${i}`, rotation: turn, translation, scale };
        }),
    );
    const sets = nodes.map((_, i) => ({ type: 'SET_LOCAL', name: `set ${i}`, node: `#${i}` }));
    const take = { model, fps: 1, duration: poses.length, constraints: [...sets, true], script };
    const frames = sample(write('take.json', take));
    poses.forEach((pose, i) => {
        pose.forEach((turn, node) => nodes[node].quaternion.fromArray(turn));
        constraints.update();
        gltf.scene.updateMatrixWorld(true);
        nodes.forEach((node, k) => assertNear(frames[i + 1].nodes[k].world, node.matrixWorld.elements, `node ${k}`));
    });
}

const shared = resolve(process.argv[3], 'models/VRM-Springs/constraints.gltf');
test('a generated file', () => compare(write('generated.gltf', generated())));
test('a public file', { skip: !existsSync(shared) && 'the public models are not there' }, () => compare(shared));

test('they are off until asked for, and survive cooking', () => {
    const model = write('own.gltf', generated());
    run('cook', model, '-o', 'own.sinew');
    const [off, on, cooked] = [
        [model, false],
        [model, true],
        ['own.sinew', true],
    ].map(([path, constraints]) => sample(write('take.json', { model: path, duration: 0, constraints }))[0].nodes);
    assert.deepEqual(off, sample(model)[0].nodes);
    assert.notDeepEqual(on, off);
    assert.deepEqual(cooked, on);
});

test('a faulty one is left out with a warning, and the rest stay', () => {
    const nodes = [
        { children: [1, 2, 3, 4, 5, 6] },
        { extensions: constrained({ rotation: { source: 2 } }) },
        { extensions: constrained({ rotation: { source: 1 } }) },
        { extensions: constrained({ roll: { source: 1, rollAxis: 'W' } }) },
        { extensions: constrained({ aim: { source: 99, aimAxis: 'PositiveX' } }) },
        { extensions: constrained({ aim: { source: 5, aimAxis: 'PositiveX' } }) },
        { extensions: constrained({ aim: { source: 8, aimAxis: 'PositiveX' } }), children: [7] },
        { children: [8] },
        {},
    ];
    const { status, stdout, stderr } = attempt('info', write('faulty.gltf', file(nodes)), '--json');
    assert.equal(status, 0);
    assert.deepEqual(
        JSON.parse(stdout).constraints.map((/** @type {any} */ { node }) => node),
        [1],
    );
    assert.match(stderr, /depends on itself/);
    assert.match(stderr, /rollAxis/);
    assert.match(stderr, /a node's index is needed/);
});
