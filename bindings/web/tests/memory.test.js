import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import * as core from 'sinew';
import * as tools from 'sinew/tools';
import { walkBvh } from './motion-files.js';
import { example, failure, limb, near, position, splitModel } from './support.js';

const { Animator, Attachment } = core;
const file = readFileSync(example('character.glb'));
const graph = readFileSync(example('character.graph.json'));

/** @type {(entry: typeof core) => Promise<any>} */
async function runtimeOf(entry) {
  const model = await entry.loadModel(file);
  model.dispose();
  return /** @type {any} */ (model).runtime;
}

const runtime = await runtimeOf(core);
const memorySize = () => runtime.wasm.HEAPU8.length;

/** The number of small blocks that fit below an address, which a leak of any size lessens. */
function freeSpace(/** @type {any} */ runtime, below = 24e6) {
  const blocks = [];
  do blocks.push(runtime.heap.allocate(56));
  while (blocks[blocks.length - 1] < below);
  blocks.forEach((block) => runtime.wasm._free(block));
  return blocks.length;
}

/** @type {(entry: typeof core, finish: (objects: {dispose: () => void}[]) => void) => Promise<void>} */
async function useEverything(entry, finish) {
  const { loadModel } = entry;
  const model = await loadModel(file);
  const { gltf, bin } = splitModel('a.bin');
  const prop = await loadModel(gltf, { files: { 'a.bin': bin } });
  await assert.rejects(loadModel(gltf));
  const animator = new Animator(model, { graph });
  const clip = model.findClip('Run').withEvents([{ time: 0, name: 'x'.repeat(1e5) }]);
  animator.setClip(clip);
  animator.addLayer('More', 1, { Head: true });
  assert.throws(() => animator.addLayer('Bad', 1, { Hed: true }));
  animator.loadStateGraph(graph);
  animator.baseLayer.playOneShot(model.findClip('Run'));
  if (entry === tools) assert.ok(tools.clipCurves(clip).length);
  const skeleton = await loadModel(Buffer.from(walkBvh));
  animator.update(0.1);
  animator.pose.deform(0);
  animator.restore(animator.save());
  const mask = animator.layers[1].mask ?? assert.fail();
  finish([
    model,
    skeleton,
    ...(entry === tools ? [new tools.LocalPose(model)] : []),
    prop,
    animator,
    clip,
    mask,
    animator.clone(),
    Attachment.prop(animator.pose, prop, 'Head'),
  ]);
}

for (const [name, entry] of Object.entries({ core, tools }))
  test(`in the ${name}, disposing frees everything, and so does the garbage collector`, async () => {
    const runtime = await runtimeOf(entry);
    setFlagsFromString('--expose-gc');
    const collect = async () => {
      for (let round = 0; round < 5; round++) await setTimeout(10, runInNewContext('gc')());
    };
    const dispose = (/** @type {{dispose: () => void}[]} */ objects) => objects.forEach((object) => object.dispose());
    await collect();
    freeSpace(runtime, 25e6); // a heap that is still growing packs less tightly
    const before = freeSpace(runtime);
    for (let round = 0; round < 10; round++) await useEverything(entry, dispose);
    assert.equal(freeSpace(runtime), before);
    await useEverything(entry, () => assert.ok(freeSpace(runtime) < before));
    await collect();
    assert.equal(freeSpace(runtime), before);
  });

test('results outlive growth of the memory, and disposal', async () => {
  const { model, clips } = await limb();
  const animator = new Animator(model, { clips });
  animator.baseLayer.playAnim('slide');
  animator.update(0.5);
  const matrices = animator.pose.matrices();
  const size = memorySize();
  // It grows in the middle of copying the arguments in.
  const times = new Float32Array(size / 8).map((_, key) => key);
  const long = model.createClip({ name: 'long', curves: [{ channel: 'WEIGHT', of: 'Face', times, values: times }] });
  assert.ok(memorySize() > size);
  assert.deepEqual([long.name, long.duration], ['long', times.length - 1]);
  assert.deepEqual(animator.pose.matrices(), matrices);
  animator.dispose();
  near(matrices.subarray(12, 15), [2, 0, 0]);
});

test('an animator outlives what it was made from, and nothing works after its own disposal', async () => {
  const { model, clips } = await limb();
  const mask = model.createMask({ Root: true });
  const animator = new Animator(model, { clips });
  const layer = animator.addLayer('Top', 1, mask);
  const constraint = animator.addConstraint({ type: 'LOOK_AT', node: 'Hand' });
  for (const asset of [model, mask, ...clips]) asset[Symbol.dispose]();
  layer.playAnim('slide');
  layer.mask = { Root: { weight: 0.5 } };
  animator.update(0.5);
  near(position(animator.pose, 'Root'), [1, 0, 0]);

  const gone = failure('ARGUMENT', /disposed/);
  assert.throws(() => (layer.mask = mask), gone);
  animator.dispose();
  animator.dispose();
  assert.throws(() => new Animator(model), gone);
  for (const object of [animator, layer, constraint, animator.pose, model, model.restPose, mask, clips[0]]) {
    // Every public getter and method, with arguments that are plausible enough to get as far as the memory.
    for (const [name, { get, value }] of Object.entries(
      Object.getOwnPropertyDescriptors(Object.getPrototypeOf(object)),
    )) {
      if (['constructor', 'nodeIndex', 'propertyIndex', 'clipIndex'].includes(name)) continue;
      const given = {
        createClip: [{ name: 'c', curves: [] }],
        withEvents: [[]],
        localPose: [],
        setClip: [clips[0]],
        bindClip: [clips[0]],
        restore: [new Uint8Array(1)],
        setTarget: [[0, 0, 0]],
        setPole: [null],
        setBlendWeights: [null],
        addConstraint: [{}],
        setTransform: [{}],
      }[name];
      assert.throws(() => (get ?? value).apply(object, given ?? ['Root']), gone, name);
    }
  }
});
