import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Animator, loadModel, Throttle } from 'sinew/full';
import { failure, near } from './support.js';

const model = await loadModel(readFileSync(new URL('../../../examples/character.glb', import.meta.url)));

function walkers() {
  const first = new Animator(model);
  first.baseLayer.assignAnimation('Walk', 'Walk');
  return [first, first.clone(), first.clone(), first.clone()];
}

test('members are posed by their importances, as poses or as palettes', () => {
  const [posed, packed, [twin]] = [walkers(), walkers(), walkers()];
  const poses = new Throttle(model, 4);
  const palettes = new Throttle(model, 4, { palettes: true });
  const importances = [1, 0.5, 0.25, 0];
  for (let frame = 0; frame < 10; frame++) {
    poses.update(posed, importances, 1 / 60);
    palettes.update(packed, new Float32Array(importances), 1 / 60);
    twin.update(1 / 60);
  }
  assert.deepEqual([0, 1, 2, 3].map(poses.interval, poses), [1, 2, 4, 0]);
  near(posed[0].pose.palette(0), twin.pose.palette(0));
  near(posed[2].pose.palette(0), twin.pose.palette(0), 0.1);
  const { matrixCount, skinStarts } = palettes.layout;
  const start = 12 * (2 * matrixCount + skinStarts[0]);
  const want = posed[2].pose.palette(0, undefined, 'ROWS_3X4');
  near(palettes.palettes.subarray(start, start + want.length), want, 1e-4);

  poses.cut(2);
  poses.update([posed[0], null, posed[2]], [1, 1, 0.25], 0);
  near(posed[2].pose.palette(0), twin.pose.palette(0));
});

test('a budget is shared, and bad arguments are refused', () => {
  const members = walkers();
  const throttle = new Throttle(model, 4, { budget: 1 });
  throttle.setDetail(4, model.createMask({ Head: true }));
  for (let frame = 0; frame < 3; frame++) throttle.update(members, null, 1 / 60);
  assert.deepEqual([throttle.interval(0), throttle.poseCount], [4, 1]);
  throttle.fitTime(1, 2);
  assert.ok(throttle.budget > 1);
  assert.throws(() => throttle.update(members, [1], 0), failure('ARGUMENT', /importances/));
  assert.throws(() => throttle.update([members[0], members[0]], null, 0), failure('ARGUMENT', /same one/));
  assert.throws(() => new Throttle(model, 4, { budget: -1 }), failure('ARGUMENT', /budget/));
  throttle.dispose();
  assert.throws(() => throttle.palettes, failure('ARGUMENT', /disposed/));
});
