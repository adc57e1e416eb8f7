import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addChain, Animator, constraintWeight, createModel, setConstraintWeight, setSprings } from 'sinew/tools';
import { setTargetRotation, setWorld, teleport, worldOf } from 'sinew/tools';
import { limb, near, position } from './support.js';

const { model } = await limb(createModel);

test('a chain reaches on its hinges, and stops at their limits', () => {
  const animator = new Animator(model);
  const hinge = { hinge: true, axis: [0, 0, 1] };
  const limits = [
    { node: 'Root', ...hinge, minAngle: 0, maxAngle: 0 },
    { node: 'Elbow', ...hinge, maxAngle: Math.PI / 2 },
  ];
  const chain = addChain(animator, { node: 'Hand', root: 'Root', limits, target: [0.6, 1.8, 0] });
  animator.evaluate();
  near(position(animator.pose, 'Hand'), [0.6, 1.8, 0]);
  chain.setTarget([-0.8, 0.4, 0]);
  setTargetRotation(chain, [0, 1, 0, 0]);
  animator.evaluate();
  near(position(animator.pose, 'Hand'), [-1, 1, 0]);
  assert.throws(() => addChain(animator, { name: 'bad', node: 'Hand', root: 'Root', limits: [{ node: 'Face' }] }), {
    message: /not in the chain/,
  });
});

test('a constraint with a target node starts at full weight', () => {
  const animator = new Animator(model);
  const hand = animator.addConstraint({ type: 'AIM', node: 'Elbow', targetNode: 'Face', axis: [1, 0, 0] });
  animator.evaluate();
  near(position(animator.pose, 'Hand'), [1, 1, 0]);
  setConstraintWeight(hand, 0.25);
  assert.equal(constraintWeight(hand), 0.25);
});

test('an animator with springs keeps its place', () => {
  const animator = new Animator(model);
  assert.equal(worldOf(animator), null);
  setSprings(animator, [{ node: 'Elbow' }]);
  setWorld(animator, { translation: [1, 2, 3] });
  teleport(animator);
  near(worldOf(animator)?.translation ?? [], [1, 2, 3]);
});
