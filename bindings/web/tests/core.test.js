// What 'sinew' leaves out to be small, and what stands in for it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as core from 'sinew';
import * as full from 'sinew/full';
import * as studio from 'sinew/studio';
import * as tools from 'sinew/tools';
import { example, failure, limb, near, position } from './support.js';

test('a path that names a role says which entry point has roles', async () => {
  const [small, large] = await Promise.all([core, tools].map(({ loadModel }) => loadModel(example('character.glb'))));
  assert.throws(() => small.createMask({ '@head': true }), failure('NOT_FOUND', /"@head".*'sinew\/full'/));
  assert.equal(large.createMask({ '@head': true }).weight('Head'), 1);
  const named = await core.createModel({ nodes: [{ name: '@head' }] });
  assert.equal(named.createMask({ '@head': true }).weight(0), 1);
});

test('a declaration that it lacks says which entry point has it', async () => {
  const [small, large] = await Promise.all([core, full].map(({ loadModel }) => loadModel(example('character.glb'))));
  const declarations = {
    springs: [{ node: 'Tail_1' }],
    feet: true,
    expressions: { glad: { targets: { smile: 1 } } },
    correctives: [{ target: 'ee', drivers: [{ target: 'smile' }] }],
    gaze: { leftEye: 'Ear_L', rightEye: 'Ear_R' },
    constraints: [{ type: 'CHAIN_IK', node: 'Hand_L', root: 'Chest' }],
  };
  for (const [key, value] of Object.entries(declarations)) {
    const graph = { layers: [{ name: 'Base' }], [key]: value };
    assert.throws(() => new core.Animator(small, { graph }), failure('UNSUPPORTED', /from 'sinew\/full'$/));
    new full.Animator(large, { graph }).update(0.1);
  }
  new core.Animator(small, { graph: { layers: [{ name: 'Base' }], springs: false } }).update(0.1);
});

test('a constraint that follows a node says which entry point has it', async () => {
  const animator = new core.Animator(await core.loadModel(example('character.glb')));
  const graph = { layers: [{ name: 'Base' }], constraints: [{ type: 'ROTATION', node: 'Ear_L', targetNode: 'Ear_R' }] };
  assert.throws(() => animator.loadStateGraph(graph), failure('UNSUPPORTED', /"Ear_L".*'sinew\/full'$/));
});

test('an avatar loads as glTF, with a word on what is left out', async () => {
  const avatar = { asset: { version: '2.0' }, nodes: [{ name: 'Hips' }], extensions: { VRMC_vrm: {} } };
  /** @type {string[]} */
  const warnings = [];
  await core.loadModel(Buffer.from(JSON.stringify(avatar)), { onWarning: ({ message }) => warnings.push(message) });
  assert.match(warnings.join(), /springs.*'sinew\/full'/);
});

test('parts have the same materials as where those are read', async () => {
  const [small, large] = await Promise.all([core, tools].map(({ loadModel }) => loadModel(example('character.glb'))));
  assert.ok(small.parts.some((part) => part.material > 0));
  assert.deepEqual(small.parts, large.parts);
});

test('a root that has turned for millions of radians still travels the right way', async () => {
  const travelled = [];
  for (const { Animator, createModel } of [core, tools]) {
    const { model } = await limb(createModel);
    const clip = model.createClip({
      name: 'arc',
      curves: [
        { channel: 'TRANSLATION', of: 'Root', times: [0, 1], values: [0, 0, 0, 0, 0, 1] },
        { channel: 'ROTATION', of: 'Root', times: [0, 1], values: [0, 0, 0, 1, 0, 0.6, 0, 0.8] },
      ],
    });
    const animator = new Animator(model);
    animator.baseLayer.playAnim(clip, { playback: 'LOOP_FORWARD' });
    animator.setRootMotion('Root');
    animator.update(5e6 + 0.5);
    assert.ok(animator.rootMotion.yaw > 2e6);
    travelled.push([...animator.rootMotion.translation, ...position(animator.pose, 'Hand')]);
  }
  near(travelled[0], travelled[1]);
});

test('classes keep their names in the bundle, for messages', () => {
  const classes = Object.entries(studio).filter(([name]) => /^[A-Z]/.test(name));
  assert.ok(classes.length > 3);
  for (const [name, type] of classes) assert.equal(type.name, name);
});
