import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Animator, assignPose, Retargeter, loadModel, retargetClip } from 'sinew/tools';
import { example, near, position } from './support.js';

const fox = await loadModel(example('character.glb'));
const bear = await loadModel(example('bear.glb'));
const walk = fox.clips[fox.clips.findIndex((clip) => clip.name === 'WalkForward')];

/** @type {(model: import('sinew/tools').Model, clip: import('sinew/tools').Clip) => Animator} */
function halfway(model, clip) {
  const animator = new Animator(model);
  animator.baseLayer.playAnim(clip);
  animator.update(0.4);
  return animator;
}

test('a retargeted clip takes its options', () => {
  const plain = halfway(bear, retargetClip(walk, fox, bear)).pose;
  const clip = retargetClip(walk, fox, bear, { armSpread: 0.4, rootNode: 'root', leftFoot: { event: 'thud' } });
  const { pose } = halfway(bear, clip);
  assert.ok(clip.events.some((event) => event.name === 'thud'));
  near(position(pose, 'foot_l'), Array.from(position(plain, 'foot_l')));
  assert.ok(position(pose, 'hand_l')[0] > position(plain, 'hand_l')[0] + 0.05);
  assert.ok(position(pose, 'root')[2] > 0.1);
});

test('a live pose is the one that the clip has', () => {
  const retargeter = new Retargeter(fox, bear, { looseFeet: true });
  const live = new Animator(bear);
  assignPose(live.baseLayer, 'Live');
  retargeter.drive(halfway(fox, walk).pose, live.baseLayer, 0);
  live.update(0);
  near(position(live.pose, 'hand_r'), Array.from(position(halfway(bear, retargeter.moveClip(walk)).pose, 'hand_r')));
  assert.throws(() => retargeter.drive(live.pose, live.baseLayer, 0), /not of the motion's rig/);
  retargeter.reset();
  retargeter.dispose();
  assert.throws(() => retargeter.moveClip(walk), /disposed/);
});

test('chains are read, and their mistakes named', () => {
  const chains = [{ from: 'Tail_1', fromEnd: 'Tail_3', to: 'head', leg: true }];
  assert.throws(() => new Retargeter(fox, bear, { chains }), /chain 0: a leg needs three nodes/);
  // @ts-expect-error: no such option
  assert.throws(() => new Retargeter(fox, bear, { spread: 1 }), /spread/);
});
