import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as core from 'sinew';
import * as studio from 'sinew/studio';
import * as tools from 'sinew/tools';
import { example, failure, near, position } from './support.js';

const model = await tools.loadModel(example('character.glb'));
const graph = (/** @type {boolean} */ mirror) => ({ layers: [{ name: 'Base', states: [{ name: 'Wave', mirror }] }] });
const clipNamed = (/** @type {string} */ name) => model.clips[model.clips.findIndex((clip) => clip.name === name)];

/** @type {(animator: tools.Animator, node: string) => number[]} */
function placeAfterASecond(animator, node) {
  animator.update(1);
  return Array.from(position(animator.pose, node));
}

const [x, y, z] = placeAfterASecond(new tools.Animator(model, { graph: graph(false) }), 'Hand_L');

test('a mirrored clip waves with the other hand, and has its events swapped', () => {
  const events = ['left', 'jab'].map((name, i) => ({ time: i, name }));
  const clip = tools.mirrorClip(clipNamed('Wave').withEvents(events), model, {
    pairs: { cross: 'jab' },
    use: 'PARTIAL',
  });
  assert.equal(clip.events.map((event) => event.name).join(), 'right,cross');
  const animator = new tools.Animator(model);
  animator.baseLayer.playAnim(clip);
  near(placeAfterASecond(animator, 'Hand_R'), [-x, y, z]);
});

test('mirroring warns, and refuses a wrong pair', () => {
  /** @type {string[]} */
  const warnings = [];
  tools.mirrorClip(clipNamed('Shoot'), model, { onWarning: ({ message }) => warnings.push(message) });
  assert.match(warnings.join(), /"Flash" has no counterpart/);
  const wrong = () => tools.mirrorClip(clipNamed('Shoot'), model, { pairs: { Grip_L: 'Blastre' } });
  assert.throws(wrong, failure('NOT_FOUND', /Blaster/));
});

test('a state is mirrored by its graph or by an assignment', async () => {
  for (const sinew of [tools, studio]) {
    const own = await sinew.loadModel(example('character.glb'));
    near(placeAfterASecond(new sinew.Animator(own, { graph: graph(true) }), 'Hand_R'), [-x, y, z]);
    const assigned = new sinew.Animator(own);
    assigned.baseLayer.assignAnimation('Greet', 'Wave', 1, true, true);
    near(placeAfterASecond(assigned, 'Hand_R'), [-x, y, z]);
  }
});

test('the core says where mirroring is', async () => {
  const own = await core.loadModel(example('character.glb'));
  const create = () => new core.Animator(own, { graph: graph(true) });
  assert.throws(create, failure('UNSUPPORTED', /"Wave": it is mirrored, so import everything from 'sinew\/full'/));
});
