import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Animator, createModel, loadModel, setSprings, setSpringWeight, setWind, springWeight } from 'sinew/tools';
import { failure, limb, near, position, SHARED, WITH_SHARED } from './support.js';

const { model } = await limb(createModel);
const any = (/** @type {unknown} */ value) => /** @type {any} */ (value);

/** @type {(animator: Animator, node?: string) => ArrayLike<number>} */
function settled(animator, node = 'Hand') {
  for (let i = 0; i < 100; i++) animator.update(0.1);
  return position(animator.pose, node);
}

test('a bone comes to rest along its pulls, at its weight, and on a collider', () => {
  const animator = new Animator(model);
  const chain = { name: 'Arm', joints: ['Elbow', 'Hand'], stiffness: 4 };
  setSprings(animator, [{ ...chain, gravity: [3, 0, 0] }]);
  near(settled(animator), [0.6, 1.8, 0]);
  setWind(animator, [-12, 0, 0]);
  near(settled(animator), [-0.6, 1.8, 0]);
  setSpringWeight(animator, 0, 'Arm');
  assert.deepEqual([springWeight(animator, 'Arm'), springWeight(animator)], [0, 1]);
  near(settled(animator), [0, 2, 0]);

  setSprings(animator, {
    chains: [{ ...chain, name: 'Held', colliders: ['Wall'] }],
    colliders: [{ name: 'Wall', type: 'PLANE', offset: [-0.3, 0, 0], normal: [1, 0, 0] }],
  });
  near(settled(animator)[0], -0.3, 0.02);
  setSprings(animator, false);
  near(settled(animator), [0, 2, 0]);
});

test("a VRM's own springs are turned on by true", WITH_SHARED, async () => {
  const animator = new Animator(await loadModel(`${SHARED}/models/VRM-Godette/Godette.vrm`));
  setSprings(animator, true);
  const calm = settled(animator, 'HairBall_L_End')[1];
  setWind(animator, [0, -40, 0]);
  assert.ok(settled(animator, 'HairBall_L_End')[1] < calm - 0.1);
});

test('faults in springs are named', () => {
  const animator = new Animator(model);
  assert.throws(() => setWind(animator, [1, 0, 0]), failure('NOT_FOUND', /has no springs/));
  assert.throws(() => setSprings(animator, [{ node: 'Elbo' }]), failure('NOT_FOUND', /Elbow/));
  assert.throws(() => setSprings(animator, [any({ node: 'Elbow', stifness: 1 })]), failure('ARGUMENT', /stiffness/));
  assert.throws(() => setSprings(animator, [{ node: 'Elbow', colliders: ['Wall'] }]), failure('ARGUMENT', /Wall/));
  assert.throws(() => setSprings(animator, [{}]), failure('ARGUMENT', /node or joints/));
});
