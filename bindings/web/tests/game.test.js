// What a game's graph adds: groups, windows, spans, clip sets, variations and warps.
import assert from 'node:assert/strict';
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as core from 'sinew';
import * as full from 'sinew/full';
import * as tools from 'sinew/tools';
import { walkBvh } from './motion-files.js';
import { example, failure, fighter, limb, near, position, scratchFolder } from './support.js';

/** @type {(animator: core.Animator) => string[]} */
const spans = ({ events }) => events.flatMap((event) => ('name' in event ? `${event.type} ${event.name}` : []));

test('a layer tells its groups and tags, and which it is in', async () => {
  const animator = await fighter(core);
  const layer = animator.baseLayer;
  const states = ['First', 'Second', 'Sweep'];
  assert.deepEqual(layer.groups, [{ name: 'Attack', parent: null, tags: ['busy'], states, defaultState: 'First' }]);
  assert.deepEqual(layer.tagsOf('Go'), ['moving']);
  const within = () => ['Attack', 'busy', 'moving'].filter((tag) => layer.isIn(tag));
  assert.deepEqual(within(), []);
  layer.transition('Attack');
  assert.deepEqual(within(), ['Attack', 'busy']);
  assert.throws(() => layer.isIn('bussy'), failure('NOT_FOUND', /"busy"/));
});

test('a span begins, is open, and ends even when its state is left', async () => {
  const animator = await fighter(core);
  const layer = animator.baseLayer;
  layer.play('First');
  animator.update(0.3);
  assert.deepEqual(spans(animator), ['CLIP blow']);
  const [open, ...others] = layer.openEvents;
  assert.deepEqual([open.name, others], ['blow', []]);
  near([open.time, open.endTime ?? 0], [0.2, 0.4]);
  animator.setTrigger('hit');
  animator.update(0.01);
  assert.deepEqual(spans(animator), ['ENDED blow']);
  assert.deepEqual(layer.openEvents, []);

  const given = { time: 0.25, endTime: 0.5, name: 'mine', number: 0 };
  assert.deepEqual(animator.findClip('Wave').withEvents([given]).events, [given]);
});

test('a clip set is faded to, and rolls back', async () => {
  const animator = await fighter(core);
  const playing = () => animator.baseLayer.playingClips.map(({ clip, weight }) => `${clip} ${weight}`);
  const before = animator.save();
  assert.deepEqual([animator.clipSets, animator.clipSet], [['merry'], null]);
  animator.setClipSet('merry', 1, { easing: 'IN' });
  animator.update(0.5);
  assert.deepEqual([animator.clipSet, playing()], ['merry', ['Idle 0.75', 'Wave 0.25']]);
  const pose = animator.pose.matrices();
  animator.restoreState(before);
  assert.deepEqual([animator.clipSet, playing(), animator.pose.matrices()], [null, ['Idle 1'], pose]);
  animator.setClipSet('merry');
  animator.setClipSet(null);
  assert.equal(animator.clipSet, null);
  assert.throws(() => animator.setClipSet('mery'), failure('NOT_FOUND', /"merry"/));
  assert.throws(() => animator.setClipSet(/** @type {any} */ (undefined)), failure('NOT_FOUND', /clip set/));
});

test('the seed decides the variations', async () => {
  const first = await fighter(core);
  const picks = (/** @type {number} */ seed) => {
    const animator = first.clone();
    animator.seed = seed;
    assert.equal(animator.seed, seed);
    return Array.from({ length: 12 }, () => (animator.baseLayer.play('Hurt'), animator.baseLayer.playingClips[0].clip));
  };
  assert.deepEqual(picks(2 ** 32 - 1), picks(2 ** 32 - 1));
  assert.notDeepEqual(picks(1), picks(2));
  assert.throws(() => (first.seed = -1), failure('ARGUMENT', /seed/));
});

test('fades and weights are eased', async () => {
  const { model, clips } = await limb();
  const animator = new core.Animator(model, { clips });
  const layer = animator.baseLayer;
  layer.assignAnimation('Slide', 'slide');
  layer.playAnim('stretch');
  layer.transition('Slide', 1, 0, { easing: 'OUT' });
  animator.update(0.5);
  near(position(animator.pose, 'Root'), [1.5, 0, 2]);
  layer.playAnim('grin');
  layer.playAnim('slide', { blendDuration: 1, easing: 'IN' });
  layer.blendToWeight(0, 1, 'IN_OUT');
  animator.update(0.25);
  near([layer.playingClips[1].weight, layer.weight], [0.0625, 0.84375]);
  assert.throws(() => layer.blendToWeight(1, 1, /** @type {any} */ ('in')), failure('ARGUMENT', /IN_OUT/));
});

test('a warp brings the character to its target', async () => {
  const animator = await fighter(full);
  animator.setParameter('speed', 1);
  animator.update(1);
  animator.baseLayer.play('Go');
  assert.deepEqual([animator.warps, animator.warpTarget('spot')], [['spot'], null]);
  animator.setWarp('spot', { position: [12, 0, 1] }, { position: [10, 0, 0] });
  assert.deepEqual(animator.warpTarget('spot'), { position: [2, 0, 1], yaw: 0 });
  animator.update(0.6);
  near(animator.rootMotion.translation, [2, 0, 1]);
  animator.setWarp('spot', { position: [1, 0, 1], yaw: 1 });
  animator.setWarp('spot', null);
  assert.equal(animator.warpTarget('spot'), null);
  for (const bad of /** @type {any[]} */ ([undefined, { yaw: 1 }, { position: [1, 2] }, { position: [0, 0, NaN] }]))
    assert.throws(() => animator.setWarp('spot', bad), failure('ARGUMENT', /target|position/));
});

test("'sinew' plays a graph that has warps, but gives them no target", async () => {
  const [small, large] = await Promise.all([fighter(core), fighter(full)]);
  assert.throws(() => small.setWarp('spot', { position: [1, 0, 1] }), failure('UNSUPPORTED', /'sinew\/full'$/));
  for (const animator of [small, large]) {
    animator.setParameter('speed', 1);
    animator.update(1.5);
  }
  assert.deepEqual(small.rootMotion, large.rootMotion);
  small.restore(large.save());
  large.setWarp('spot', { position: [1, 0, 1] });
  assert.throws(() => small.restore(large.save()), failure('DATA', /snapshot/));
});

test("a graph's own clips come from beside it", async (t) => {
  const folder = scratchFolder(t);
  const path = join(folder, 'own.graph.json');
  const layers = [{ name: 'Base', states: [{ name: 'Cut' }] }];
  const graph = { clips: [{ file: 'moves.glb', clip: 'Slash', name: 'Cut' }], layers };
  writeFileSync(path, JSON.stringify(graph));
  const model = await full.loadModel(example('character.glb'));
  await assert.rejects(full.loadGraph(model, path), failure('FILE', /own\.graph\.json:1:.*moves\.glb/));
  copyFileSync(example('moves.glb'), join(folder, 'moves.glb'));
  const animator = new full.Animator(model, { graph: await full.loadGraph(model, path) });
  animator.update(0.1);
  assert.equal(animator.baseLayer.playingClips[0].clip, 'Cut');

  assert.throws(() => model.createGraph(graph), failure('FILE', /loadGraph/));
  const small = await core.loadModel(example('character.glb'));
  assert.throws(() => small.createGraph(graph), failure('UNSUPPORTED', /loadGraph.*'sinew\/full'/));
});

test("a graph's clips may be of any format, and are edited with the tools", async () => {
  const bytes = (/** @type {unknown[]} */ clips) => Buffer.from(JSON.stringify({ clips, layers: [{ name: 'Base' }] }));
  const files = { 'walk.bvh': Buffer.from(walkBvh) };
  const model = await full.loadModel(example('character.glb'));
  const graph = await full.loadGraph(model, bytes(['walk.bvh']), { files });
  assert.ok(new full.Animator(model, { graph }).clips.includes('walk'));
  const edited = bytes([{ clip: 'Wave', name: 'Short', to: 0.5 }]);
  await assert.rejects(full.loadGraph(model, edited), failure('UNSUPPORTED', /'sinew\/tools'$/));
  const other = await tools.loadModel(example('character.glb'));
  near(new tools.Animator(other, { graph: await tools.loadGraph(other, edited) }).findClip('Short').duration, 0.5);
});
