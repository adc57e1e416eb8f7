import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as sinew from 'sinew/tools';
import { example, failure } from './support.js';

const fox = await sinew.loadModel(example('character.glb'), { properties: [{ name: 'expression:grin', rest: [0] }] });

/** @param {sinew.Animator} animator */
function weights(animator) {
  animator.update(0);
  return Array.from(animator.pose.weights('Face'), (weight) => Math.round(1000 * weight) / 1000);
}

test('an expression is set and played, and drives a corrective', () => {
  const animator = new sinew.Animator(fox);
  assert.equal(sinew.addExpression(animator, 'grin', { targets: { smile: 1, aa: 0.5 }, overrideMouth: 'BLEND' }), 0);
  sinew.addCorrective(animator, { target: 'blink', weight: 0.5, drivers: [{ target: 'smile' }] });
  sinew.setExpression(animator, 'grin', 0.5);
  assert.deepEqual([sinew.expressionsOf(animator), sinew.expressionValue(animator, 0)], [['grin'], 0.5]);
  assert.deepEqual(weights(animator), [0.25, 0.5, 0, 0.25, 0, 0]);
  assert.throws(() => sinew.setExpression(animator, 'grim', 1), failure('NOT_FOUND', /did you mean "grin"/));
});

test('the gaze follows a point until it is let go', () => {
  const animator = new sinew.Animator(fox);
  sinew.addExpression(animator, 'lookLeft', { targets: [{ node: 'Face', target: 'ee' }] });
  sinew.declareGaze(animator, { byExpressions: true, outer: [Math.PI / 2, 1] });
  sinew.setGaze(animator, [1e4, 1, 1e4]);
  assert.equal(weights(animator)[4], 0.5);
  sinew.setGaze(animator, null);
  assert.equal(weights(animator)[4], 0);
});

test("a VRM's face needs no set-up", async () => {
  const blendShapeMaster = { blendShapeGroups: [{ name: 'Joy', presetName: 'joy' }] };
  const file = { asset: { version: '2.0' }, nodes: [{}], extensions: { VRM: { blendShapeMaster } } };
  const animator = new sinew.Animator(await sinew.loadModel(new TextEncoder().encode(JSON.stringify(file))));
  assert.deepEqual([sinew.expressionsOf(animator), sinew.facesBack(animator)], [['happy'], true]);
});
