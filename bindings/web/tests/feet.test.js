import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import * as sinew from 'sinew/tools';
import { example, failure, near, position } from './support.js';

const fox = await sinew.loadModel(await readFile(example('character.glb')));
const [ANKLE, STEP] = [0.09, 0.1];
const any = (/** @type {unknown} */ value) => /** @type {any} */ (value);

/** @param {sinew.Animator} animator */
function ankles(animator) {
  animator.update(0);
  return ['Foot_L', 'Foot_R'].map((foot) => position(animator.pose, foot)[1]);
}

test('a function gives the ground, and may reuse its answer', () => {
  const animator = new sinew.Animator(fox);
  sinew.addFeet(animator);
  assert.equal(sinew.feetCount(animator), 2);
  const hit = { point: [0, 0, 0] };
  sinew.findGround(animator, ([x, , z]) => (Object.assign(hit.point, [x, x > 0 ? STEP : 0, z]), hit));
  near(ankles(animator), [ANKLE + STEP, ANKLE]);
  const { point, normal, planted } = sinew.footprint(animator, 0);
  near([point[1], normal[1], planted], [STEP, 1, 1]);
  sinew.setFeetWeight(animator, 0.5);
  assert.equal(sinew.feetWeight(animator), 0.5);
  near(ankles(animator), [ANKLE + STEP / 2, ANKLE]);
});

test('rays are answered in a batch', () => {
  const animator = new sinew.Animator(fox);
  sinew.addFeet(animator, { legs: ['Foot_L', { foot: 'Foot_R' }], reach: 0.5 });
  const rays = sinew.feetRays(animator);
  near([rays.length, rays[1], rays[4]], [36, 0.5, -0.5]);
  const hits = [0, 6, 12, 18, 24, 30].map((at) => (rays[at] < 0 ? { point: [rays[at], STEP, rays[at + 2]] } : null));
  sinew.setGround(animator, hits);
  near(ankles(animator), [ANKLE, ANKLE + STEP]);
});

test('mistakes are named', () => {
  const animator = new sinew.Animator(fox);
  assert.throws(() => sinew.findGround(animator, () => null), failure('NOT_FOUND', /no feet/));
  assert.throws(() => sinew.addFeet(animator, { legs: ['Fot_L'] }), failure('NOT_FOUND', /Foot_L/));
  assert.throws(() => sinew.addFeet(animator, any({ leg: [] })), failure('ARGUMENT', /legs/));
  sinew.addFeet(animator);
  assert.throws(() => sinew.setGround(animator, [null]), failure('ARGUMENT', /1 hits for 6 rays/));
  assert.throws(() => sinew.findGround(animator, () => ({ point: [0, NaN, 0] })), failure('ARGUMENT', /hit 0/));
});
