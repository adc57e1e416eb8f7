import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as core from 'sinew';
import {
  Animator,
  assignPose,
  clipCurves,
  clipRootMotion,
  clipVelocity,
  createModel,
  loadModel,
  LocalPose,
  poseVelocity,
  setPose,
} from 'sinew/tools';
import { example, failure, limb, near, position } from './support.js';

const { model, clips } = await limb(createModel);
const [slide, stretch, grin] = clips;
const any = (/** @type {unknown} */ value) => /** @type {any} */ (value);
/** A quarter turn about +Z, which takes +Y to -X. */
const QUARTER = [0, 0, Math.SQRT1_2, Math.SQRT1_2];
/** @type {(translation: number[], rotation?: number[]) => number[]} */
const placed = (translation, rotation = [0, 0, 0, 1]) => [...translation, ...rotation, 1, 1, 1];

test('two sampled poses blend under a mask as two layers do, in each way of blending', async () => {
  const hero = await loadModel(example('character.glb'));
  const mask = hero.createMask({ Spine: { children: true, weight: 0.8 } });
  const [pose, run] = [new LocalPose(hero), new LocalPose(hero).sample(hero.findClip('Run'), 0.2)];
  for (const blendType of /** @type {const} */ (['OVERWRITE', 'ADDITIVE', 'MODEL_SPACE'])) {
    // A layer leaves the channels that its clip lacks to those below, so both clips here move the same ones.
    const animator = new Animator(hero);
    animator.baseLayer.playAnim('Walk');
    animator.addLayer('Top', 0.5, mask, blendType).playAnim('Run');
    animator.update(0.2);
    pose.sample(hero.findClip('Walk'), 0.2).blend(run, 0.5, mask, blendType);
    near(pose.toModel().matrices(), animator.pose.matrices());
    near(pose.toModel().deform(0).positions, animator.pose.deform(0).positions);
  }
});

test('transforms, weights and properties are read and set, and go to model space and back', () => {
  const pose = new LocalPose(model).sample(grin, 0.5);
  near([...pose.weights('Face'), ...pose.property('glow'), ...pose.weights('Root')], [0.25, 0.5, 1, 2]);
  pose.setWeights('Face', [1, 0.75]).setProperty(0, Float32Array.of(5, 6));
  pose.setTransforms(placed([0, 2, 0], QUARTER), 'Elbow');
  near(position(pose.toModel(), 'Hand'), [-1, 2, 0]);
  near([...pose.toModel().weights('Face'), ...pose.toModel().property('glow')], [1, 0.75, 5, 6]);

  const back = new LocalPose(model).fromModel(pose.toModel());
  const out = new Float32Array(40);
  assert.equal(back.transforms(out), out);
  near(out, pose.transforms());
  near(back.transform('Elbow'), placed([0, 2, 0], QUARTER));
  near(back.reset().toModel().matrices(), model.restPose.matrices());
});

test('velocity and root motion come from a clip, and velocity from two poses too', () => {
  near(clipVelocity(slide, 'Hand', 0.5), [4, 0, 0, 0, 0, 0]);
  const turn = model.createClip({
    name: 'turn',
    curves: [{ channel: 'ROTATION', of: 'Elbow', times: [0, 1], values: [0, 0, 0, 1, ...QUARTER] }],
  });
  near(clipVelocity(turn, 2, 0), [-Math.PI / 2, 0, 0, 0, 0, Math.PI / 2]);
  const [before, after] = [0.25, 0.75].map((time) => new LocalPose(model).sample(stretch, time).toModel());
  near(poseVelocity(before, after, 'Hand', 0.5), [0, 2, 0, 0, 0, 0]);
  near(clipRootMotion(slide, 'Root', 0.5), [2, 0, 0, 0]);
  near(clipRootMotion(slide, 0, 0.5, undefined, ['Z']), [0, 0, 0, 0]);
});

test('mistakes with a local pose are named, and change nothing', async () => {
  const other = await loadModel(example('arm.glb'));
  const pose = new LocalPose(model).sample(slide, 0.5);
  const before = pose.transforms();
  assert.throws(() => pose.sample(other.clips[0], 0), failure('ARGUMENT', /rig/));
  assert.throws(() => pose.fromModel(other.restPose), failure('ARGUMENT', /rig/));
  assert.throws(() => pose.blend(any(model.restPose), 1), failure('ARGUMENT', /LocalPose/));
  assert.throws(() => pose.setTransforms([1, 2, 3]), failure('ARGUMENT', /ten floats/));
  assert.throws(() => pose.setTransforms(before, 1), failure('ARGUMENT', /\b4\b/));
  assert.throws(() => pose.setTransforms(placed([any('1'), 0, 0])), failure('ARGUMENT', /number/));
  assert.throws(() => pose.setWeights('Face', [1]), failure('ARGUMENT', /array of 2/));
  assert.deepEqual(pose.transforms(), before);

  const arm = new LocalPose(other);
  const inModelSpace = arm.toModel();
  other.dispose();
  assert.ok(inModelSpace.deform(0).positions.some(Boolean));
  arm.dispose();
  for (const use of [() => inModelSpace.matrices(), () => arm.weights(0)])
    assert.throws(use, failure('ARGUMENT', /disposed/));
});

/** An animator that slides, half a second in, under a layer that plays the poses given to it. */
function tracked() {
  const animator = new Animator(model, { clips });
  animator.baseLayer.playAnim('slide');
  const layer = animator.addLayer('Tracked');
  assignPose(layer, 'Live');
  animator.update(0.5);
  /** @type {(input: import('sinew/tools').PoseInput | null, node?: string) => Float32Array} */
  const place = (input, node = 'Hand') => (setPose(layer, input), animator.evaluate(), position(animator.pose, node));
  return { animator, layer, place };
}

test('a layer plays the pose that it is given: whole or in part, local or in model space', () => {
  const { layer, place } = tracked();
  near(place({ transforms: new LocalPose(model).sample(stretch, 1).transforms() }), [0, 4, 8]);
  const elbow = { nodes: ['Elbow'], transforms: placed([7, 5, 0], QUARTER) };
  near(place(elbow), [8, 5, 0]);
  near(place({ ...elbow, modelSpace: true }), [6, 5, 0]);
  near(place({ ...elbow, nodes: Int32Array.of(1), parts: ['ROTATION'] }), [1, 1, 0]);
  layer.weight = 0.5;
  near(place(elbow, 'Elbow'), [5.5, 3, 0]);
  layer.mask = { Face: true };
  near(place(elbow), [2, 2, 0]);
  layer.mask = null;
  near(place(null), [2, 2, 0]);
});

test('tracked weights reach targets by name or number, and are part of a snapshot', () => {
  const { animator, place } = tracked();
  place({ weights: [0.5, 0.25, 7, 8] });
  near([...animator.pose.weights('Face'), ...animator.pose.property('glow')], [0.5, 0.25, 7, 8]);
  const snapshot = animator.save();
  for (const target of ['smile', animator.findTarget('smile')]) {
    place({ weights: Float32Array.of(1), targets: [target] });
    near(animator.pose.weights('Face'), [0, 1]);
  }
  animator.restore(snapshot);
  near(animator.pose.weights('Face'), [0.5, 0.25]);
});

test('each transform may have its own parts, and what the model lacks is passed over', () => {
  const { animator, place } = tracked();
  const transforms = [...placed([3, 0, 0], QUARTER), ...placed([7, 5, 0], QUARTER), ...placed([9, 9, 9])];
  const nodes = ['Root', 'Elbow', -1];
  near(place({ transforms, nodes, eachParts: [['TRANSLATION'], ['ROTATION'], ['SCALE']] }), [2, 1, 0]);
  near(animator.pose.transform('Hand'), placed([2, 1, 0], QUARTER));
  assert.throws(() => place({ transforms, nodes, eachParts: [[]] }), failure('ARGUMENT', /eachParts.* array of 3/));

  const targets = animator.findTargets(['tongueOut', 'smile']);
  assert.deepEqual([...targets], [-1, animator.findTarget('smile')]);
  place({ weights: [1, 0.25], targets });
  near(animator.pose.weights('Face'), [0, 0.25]);
});

test('a faulty pose is named, and the last one stays', () => {
  const { animator, layer, place } = tracked();
  const transforms = placed([1, 2, 3]);
  place({ transforms });
  assert.throws(
    () => setPose(layer, { transforms, nodes: [0, 1] }),
    failure('ARGUMENT', /nodes must be an array of 1/),
  );
  assert.throws(() => setPose(layer, { transforms, nodes: ['Hnd'] }), failure('NOT_FOUND', /"Hnd".*Hand"/));
  assert.throws(() => setPose(layer, { transforms, parts: [] }), failure('ARGUMENT', /parts/));
  assert.throws(() => setPose(layer, { transforms: placed([NaN, 0, 0]) }), failure('ARGUMENT', /NaN/));
  assert.throws(() => setPose(layer, { weights: [1], targets: ['smil'] }), failure('NOT_FOUND', /"smile"/));
  assert.throws(() => setPose(layer, any({ transform: transforms })), failure('ARGUMENT', /modelSpace/));
  assert.throws(() => setPose(animator.baseLayer, { transforms }), /Base/);
  animator.evaluate();
  near(position(animator.pose, 'Root'), [1, 2, 3]);
});

test('curves come back as they were given, and make an equal clip', async () => {
  const floats = (/** @type {number[]} */ ...values) => Float32Array.from(values);
  assert.deepEqual(clipCurves(grin), [
    { channel: 'WEIGHTS', of: 3, interpolation: 'LINEAR', times: floats(0, 1), values: floats(0, 0, 0.5, 1) },
    { channel: 'PROPERTY', of: 0, interpolation: 'LINEAR', times: floats(0, 1), values: floats(0, 1, 2, 3) },
  ]);
  /** @type {import('sinew/tools').ClipCurve} */
  const smile = {
    channel: 'WEIGHT',
    of: 3,
    target: 1,
    interpolation: 'STEP',
    times: floats(0, 2),
    values: floats(1, 0.5),
  };
  assert.deepEqual(clipCurves(model.createClip({ name: 'smile', curves: [smile] })), [smile]);

  const hero = await loadModel(example('character.glb'));
  const run = hero.findClip('Run');
  const [copied, original] = [hero.createClip({ name: 'Copy', curves: clipCurves(run) }), run].map((clip) => {
    const animator = new Animator(hero);
    animator.baseLayer.playAnim(clip);
    animator.update(0.21);
    return animator.pose.matrices();
  });
  near(copied, original, 1e-6);
});

test("'sinew' says where poses are to be had, and its pose states show the layers below", async () => {
  const small = await limb();
  const graph = {
    layers: [
      { name: 'Base', states: [{ name: 'slide' }] },
      { name: 'Tracked', states: [{ name: 'Live', pose: true }] },
    ],
  };
  const animator = new core.Animator(small.model, { graph, clips: small.clips });
  const full = new Animator(model, { graph, clips });
  for (const each of [animator, full]) each.update(0.5);
  assert.equal(animator.layers[1].activeState, 'Live');
  near(position(animator.pose, 'Hand'), [2, 2, 0]);
  const uses = [
    () => new LocalPose(small.model),
    () => clipCurves(small.clips[0]),
    () => setPose(animator.layers[1], null),
  ];
  for (const use of uses) assert.throws(use, failure('ARGUMENT', /import everything from 'sinew\/full'/));

  animator.restore(full.save());
  setPose(full.layers[1], { transforms: placed([1, 2, 3]) });
  assert.throws(() => animator.restore(full.save()), core.SinewError);
});
