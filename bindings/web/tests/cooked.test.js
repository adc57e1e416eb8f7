import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import * as core from 'sinew';
import * as cooked from 'sinew/cooked';
import * as full from 'sinew/full';
import * as studio from 'sinew/studio';
import * as tools from 'sinew/tools';
import { example, failure, near, position } from './support.js';

const source = await tools.loadModel(example('character.glb'));
const graph = readFileSync(example('character.graph.json'));
const steps = [
  { time: 0, name: 'left' },
  { time: 0.25, name: 'right' },
];
const clips = ['Walk', 'Run'].map((name) => source.findClip(name).withEvents(steps));
const file = tools.cookModel(source, { animator: { graph, clips } });

test('the report adds up, and keeps the bound', () => {
  assert.equal(
    Object.values(file.sizes).reduce((a, b) => a + b),
    file.bytes.length,
  );
  assert.deepEqual(
    file.clips.map((clip) => clip.name),
    source.clips.map((clip) => clip.name),
  );
  assert.ok(file.clips.every((clip) => clip.error <= 1e-4 && clip.bytes < clip.sourceBytes));
  const rough = tools.cookModel(source, { error: 0.005, shell: 'skin', skipMeshes: true });
  assert.ok(rough.sizes.clips < file.sizes.clips && !rough.sizes.meshes && !rough.sizes.graph);
  assert.throws(() => tools.cookModel(source, { error: -1 }), failure('ARGUMENT', /error/));
});

for (const [name, entry] of Object.entries({ core, cooked, full, tools, studio }))
  test(`${name} plays the cooked graph, and takes the source's snapshot`, async () => {
    const original = new tools.Animator(source, { graph, clips });
    original.setParameter('speed', 1.2);
    original.update(0.4);
    const model = await entry.loadModel(file.bytes);
    const animator = new entry.Animator(model);
    animator.restore(original.save());
    for (const each of [original, animator]) each.update(0.3);
    assert.equal(animator.baseLayer.activeState, original.baseLayer.activeState);
    near(position(animator.pose, 'Head'), position(original.pose, 'Head'), 3e-4);
    assert.equal(model.parts.length, source.parts.length);
  });

test("'sinew/cooked' reads masks as 'sinew' does", async () => {
  const model = await cooked.loadModel(file.bytes, { skipMeshes: true });
  const face = model.nodes.findIndex((node) => node.targets.length > 1);
  const { name, targets } = model.nodes[face];
  const data = {
    Spine: { children: true, weight: 0.5 },
    Head: true,
    Hips: { value: false },
    Nothing: true,
    [name]: { targets: [targets[0], 2] },
  };
  const warnings = [];
  const [mask, expected] = [model, source].map((of) =>
    of.createMask(data, { skipUnknown: true, onWarning: (problem) => warnings.push(problem) }),
  );
  assert.equal(warnings.length, 2);
  model.nodes.forEach((_, node) => assert.equal(mask.weight(node), expected.weight(node)));
  targets.forEach((target) => assert.equal(mask.weight(face, target), expected.weight(face, target)));
  assert.throws(() => model.createMask({ Spin: true }), failure('NOT_FOUND', /did you mean "Root\/Hips\/Spine"/));
  assert.throws(() => model.createMask('{ "Spine": true, }'), failure('DATA', /strict JSON/));
});

test("'sinew/cooked' says what it cannot read", async () => {
  await assert.rejects(cooked.loadModel(example('arm.glb')), failure('UNSUPPORTED', /not a cooked file/));
  await assert.rejects(cooked.loadModel(file.bytes.subarray(0, 999)), failure('DATA', /cut short/));
  const model = await cooked.loadModel(file.bytes);
  assert.throws(() => model.createGraph(graph), failure('UNSUPPORTED', /cook it with the model/));
});
