// Springs in takes and graphs, through bake, convert and cook, and from broken files.
import assert from 'node:assert/strict';
import test from 'node:test';

import { assertSameFrames, bake, convert, replay, validatorErrors } from '../bake/replay.js';
import { attempt, example, run, sample, write } from '../support/program.js';
import { version0, version1 } from './models.js';

/** @typedef {import('../support/program.js').Frame} Frame */

const SWAY = { do: 'playAnim', clip: 'Sway' };
const TAIL = { node: 'Tail_1', stiffness: 1.5, gravity: [0, -0.5, 0], radius: 0.05 };
const FLOOR = { name: 'Floor', type: 'PLANE' };

/** @type {(model: string, keys?: object) => string} */
const swayingTake = (model, keys) => write('take.json', { model, duration: 1, springs: true, script: [SWAY], ...keys });
/** @type {(keys: object, ...script: object[]) => string} */
const foxTake = (keys, ...script) =>
    write('take.json', {
        model: example('character.glb'),
        duration: 1,
        script: [{ do: 'playAnim', clip: 'Run' }, ...script],
        ...keys,
    });

/** @type {(a: Frame[], b: Frame[]) => number} the most that any number of any matrix differs */
const apart = (a, b) =>
    Math.max(
        ...a.flatMap(({ nodes }, frame) =>
            nodes.map(({ world }, i) => Math.max(...world.map((x, k) => Math.abs(x - b[frame].nodes[i].world[k])))),
        ),
    );

test('a take, a graph and a cooked file give the same springs, and none unless asked', () => {
    const springs = { chains: [TAIL, { joints: ['Scarf_1', 'Scarf_2'], colliders: ['Floor'] }], colliders: [FLOOR] };
    const graph = { layers: [{ name: 'Base', states: [] }], springs };
    const [stiff, swinging] = [sample(foxTake({})), sample(foxTake({ springs }))];
    assert.ok(apart(stiff, swinging) > 0.1);
    assert.equal(apart(sample(foxTake({ graph })), swinging), 0);
    assert.equal(apart(sample(foxTake({ graph, springs: false })), stiff), 0);
    run('cook', foxTake({ springs }), '-o', 'fox.sinew');
    assert.ok(apart(sample(foxTake({ model: 'fox.sinew' })), swinging) < 0.02);
});

test('commands set the weights and the wind, and a frame on its own is as in the whole take', () => {
    const springs = [{ ...TAIL, name: 'Tail' }];
    const stiff = sample(foxTake({}));
    assert.equal(apart(sample(foxTake({ springs }, { do: 'setSpringWeight', weight: 0 })), stiff), 0);
    assert.equal(apart(sample(foxTake({ springs }, { do: 'setSpringWeight', weight: 0, chain: 'Tail' })), stiff), 0);
    const blown = sample(foxTake({ springs: { chains: springs, wind: [4, 0, 0] } }));
    assert.ok(apart(blown, sample(foxTake({ springs }))) > 0.1);
    const take = foxTake({ springs }, { do: 'setWind', wind: [4, 0, 0] });
    assert.equal(apart(sample(take), blown), 0);
    assert.equal(apart(sample(take, '--frames', '20'), [blown[20]]), 0);
});

test('bake records them, with the travel that they feel', () => {
    const take = foxTake({ springs: [TAIL], fps: 24 }, { at: 0.3, do: 'setWorld', position: [2, 0, 0], time: 0.5 });
    const frames = sample(take);
    bake(take);
    assertSameFrames(replay(frames), frames);
});

for (const [name, file] of Object.entries({ 0: version0(), 1: version1() })) {
    test(`version ${name}'s own springs survive convert, cook, and both`, async () => {
        const model = write('model.gltf', file);
        const frames = sample(swayingTake(model));
        assert.ok(apart(frames, sample(swayingTake(model, { springs: undefined }))) > 0.1);
        convert(model);
        assertSameFrames(sample(swayingTake('converted.glb')), frames);
        run('cook', model, '-o', 'model.sinew');
        const cooked = sample(swayingTake('model.sinew'));
        assert.ok(apart(cooked, frames) < 0.02);
        assert.deepEqual(await validatorErrors(convert('model.sinew').bytes), []);
        assert.ok(apart(sample(swayingTake('converted.glb')), cooked) < 0.02);
    });
}

test('info lists the chains', () => {
    const model = write('model.gltf', version0());
    assert.deepEqual(JSON.parse(run('info', model, '--json').stdout).springs, [
        { name: 'Hair', nodes: [1, 4, 5], colliders: 1 },
        { name: 'Hair', nodes: [2, 3], colliders: 1 },
    ]);
    assert.match(run('info', model).stdout, /Spring chains.*\(2\)\n +0 +Hair: 3 nodes, 1 collider\n/);
});

test('what is broken in a file is left out with a warning, and the rest plays', () => {
    /** @type {[(springs: any) => unknown, RegExp, number][]} */
    const faults = [
        [({ springs }) => (springs[0].joints[1].node = 99), /joints\[1\]\.node: a node's index is needed/, 4],
        [({ springs }) => springs[0].joints.reverse(), /joints\[1\]: this joint is not below/, 4],
        [({ springs }) => springs.push(springs[2]), /springs\[5\]\.joints\[0\]: this joint is in an earlier/, 5],
        [({ springs }) => (springs[0].joints[0].stiffness = 'firm'), /stiffness: this must be a number/, 4],
        [({ springs }) => (springs[0].joints[0].dragForce = 7), /dragForce: 7 is out of range.* as 1/, 5],
        [({ springs }) => (springs[0].center = -5), /center: a node's index is needed/, 4],
        [({ springs }) => (springs[0].colliderGroups = [8]), /no collider group's index/, 5],
        [({ springs }) => (springs[0].joints = 3), /joints: this must be an array/, 4],
        [({ colliders }) => (colliders[0].shape = { cube: {} }), /no sphere, capsule or plane/, 5],
        [({ colliders }) => (colliders[0].shape.sphere.offset = [1]), /offset: this must be three numbers/, 5],
        [({ colliderGroups }) => (colliderGroups[0].colliders = Array(4e5).fill(0)), /the limit is 262144 pairs/, 0],
        [(all) => (all.specVersion = '2.0'), /only version 1/, 0],
    ];
    for (const [spoil, warning, chains] of faults) {
        const file = version1();
        spoil(file.extensions.VRMC_springBone);
        const { stdout, stderr } = run('info', write('model.gltf', file), '--json');
        assert.match(stderr, warning);
        assert.equal(JSON.parse(stdout).springs?.length ?? 0, chains, String(warning));
        assert.equal(sample(swayingTake('model.gltf', { duration: 0.1 })).length, 7);
    }
});

test("version 0's bones may be listed twice, or below one another", () => {
    const file = version0();
    file.extensions.VRM.secondaryAnimation.boneGroups.push({ comment: 'Tips', bones: [1, 5, 2] });
    const { stdout, stderr } = run('info', write('model.gltf', file), '--json');
    assert.match(stderr, /bones\[0\]: this bone is listed again/);
    assert.deepEqual(
        JSON.parse(stdout).springs.map((/** @type {any} */ { name, nodes }) => `${name} ${nodes}`),
        ['Hair 1,4,5', 'Tips 5', 'Tips 2,3'],
    );
    assert.equal(sample(swayingTake('model.gltf', { duration: 0.1 })).length, 7);
});

test('check names each fault and its place', () => {
    /** @type {[unknown, RegExp][]} */
    const faults = [
        [[{ node: 'Tale_1' }], /take\.json:1:\d+: error: .*Tail_1/],
        [[{ node: 'Tail_1', joints: ['Tail_2'] }], /either a "node" or a list of "joints"/],
        [[{ node: 'Tail_1', drag: 2 }], /"drag" is 2, and must be from 0 to 1/],
        [[{ node: 'Tail_1', stifness: 2 }], /stiffness/],
        [[{ joints: ['Tail_2', 'Head'] }], /"Head" is not below "Tail_2"/],
        [{ chains: [{ ...TAIL, colliders: ['Flor'] }], colliders: [FLOOR] }, /did you mean "Floor"/],
        [{ colliders: [FLOOR, FLOOR] }, /another collider is named "Floor"/],
        ['yes', /"springs" must be/],
    ];
    for (const [springs, message] of faults) {
        const { status, stdout, stderr } = attempt('check', foxTake({ springs }));
        assert.equal(status, 1, String(message));
        assert.match(stdout + stderr, message);
    }
    const { stdout, stderr } = run('check', foxTake({ springs: true }));
    assert.match(stdout + stderr, /warning: the model has no springs of its own/);
});
