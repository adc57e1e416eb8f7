import assert from 'node:assert/strict';
import { test } from 'node:test';
import { humanoidOf, loadModel, withHumanoid } from 'sinew/tools';
import { example, failure } from './support.js';

const fox = await loadModel(example('character.glb'));

test('a model has its map, and roles are paths', async () => {
  assert.deepEqual(humanoidOf(fox).doubts, {});
  assert.equal(humanoidOf(fox).roles.leftHand, fox.findNode('Hand_L'));
  const mask = fox.createMask({ '@leftShoulder': { children: true } });
  assert.deepEqual([mask.weight('Forearm_L'), mask.weight('@head')], [1, 0]);
  assert.match(`${humanoidOf(await loadModel(example('sword.glb'))).reason}`, /too few nodes/);
});

test('a map is corrected', () => {
  const { roles } = humanoidOf(withHumanoid(fox, { neck: null, jaw: 'Ear_L' }));
  assert.deepEqual([roles.neck, roles.jaw, roles.head], [undefined, fox.findNode('Ear_L'), fox.findNode('Head')]);
  assert.throws(() => withHumanoid(fox, { head: 'Nose' }), failure('NOT_FOUND', /head: no node matches/));
});
