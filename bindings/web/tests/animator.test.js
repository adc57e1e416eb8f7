import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from 'node:util';
import { advanceCrowd, Animator, createModel, updateCrowd } from 'sinew';
import { failure, limb, near, position } from './support.js';

const { model, clips } = await limb();
const when = (/** @type {string} */ parameterName) => [{ parameterName, predicate: 'EQUAL_TO', value: true }];
const GRAPH = {
  parameters: {
    mix: { name: 'mix', type: 'FLOAT', value: 0.25 },
    count: { name: 'count', type: 'INTEGER', value: 3 },
    go: { name: 'go', type: 'TRIGGER', value: false },
  },
  layers: [
    {
      name: 'Body',
      states: [
        {
          name: 'Move',
          blendTree: {
            type: '1D',
            parameter: 'mix',
            children: ['slide', 'stretch'].map((name, point) => ({ name, point })),
          },
        },
        { name: 'Grin', clip: 'grin', loop: false },
      ],
      transitions: [{ from: 'Move', to: 'Grin', conditions: when('go') }],
    },
  ],
};

/** @param {import('sinew').AnimatorOptions} options */
function sliding(options = {}) {
  const animator = new Animator(model, { clips, ...options });
  animator.baseLayer.assignAnimation('Slide', 'slide');
  return animator;
}

test('a masked layer fades in over the base, and its mask and blend type change while it plays', () => {
  const animator = sliding();
  const layer = animator.addLayer('Arm', 0, { Elbow: { children: true } });
  layer.assignAnimation('Stretch', 'stretch');
  layer.blendToWeight(1, 1);
  animator.update(0.5);
  near(layer.weight, 0.5);
  near(position(animator.pose, 'Hand'), [2, 2.5, 0]);
  assert.deepEqual([layer.influence('Root'), layer.influence('Hand')], [0, 0.5]);

  const { mask } = layer;
  assert.deepEqual([mask?.weight('Root'), mask?.weight('Hand'), mask?.weight('Face', 'smile')], [0, 1, 0]);
  layer.mask = null;
  animator.evaluate();
  near(position(animator.pose, 'Root'), [1, 0, 4]);
  layer.blendType = 'ADDITIVE';
  animator.evaluate();
  near(position(animator.pose, 'Root'), [2, 0, 4]);
  layer.setReference('stretch', 0);
  animator.evaluate();
  near(position(animator.pose, 'Root'), [2, 0, 0]);
  layer.mask = mask;
  assert.deepEqual([layer.blendType, layer.mask?.weight(2), layer.index], ['ADDITIVE', 1, 1]);
  assert.equal(animator.findLayer('Arm'), layer);
});

test('a layer says where it is in a cross-fade', () => {
  const animator = sliding();
  const layer = animator.baseLayer;
  layer.assignAnimation('Stretch', 1, 0.5, false);
  assert.equal(layer.activeState, 'START');
  animator.update(0);
  layer.transition('Stretch', 1, 0.25);
  animator.update(0.25);
  assert.deepEqual([layer.activeState, layer.previousState, layer.transitioning], ['Stretch', 'Slide', true]);
  assert.deepEqual(layer.states, ['Slide', 'Stretch']);
  near([layer.transitionProgress, layer.activeStateProgress, layer.activeStateCurrentTime], [0.25, 0.375, 0.375]);
  assert.deepEqual(layer.playingClips, [
    { clip: 'slide', time: 0.25, weight: 0.75 },
    { clip: 'stretch', time: 0.375, weight: 0.25 },
  ]);
  layer.reset();
  assert.equal(layer.activeState, 'START');
});

test('pausing and speed hold and scale time', () => {
  const animator = sliding();
  const layer = animator.baseLayer;
  animator.speed = 0.5;
  animator.update(0.5);
  layer.pause();
  animator.update(0.5);
  layer.play();
  animator.playing = false;
  animator.update(0.5);
  assert.deepEqual([layer.cursor, layer.playing, animator.playing, animator.speed], [0.25, true, false, 0.5]);
  animator.reset();
  assert.deepEqual([layer.activeState, animator.speed], ['START', 1]);
});

test('a graph runs from an object, text, bytes or a shared Graph', () => {
  const text = `// by hand\n${JSON.stringify(GRAPH)}`;
  for (const graph of [GRAPH, text, Buffer.from(`\ufeff${text}`, 'utf16le'), model.createGraph(GRAPH, { clips })]) {
    const animator = new Animator(model, { clips, graph });
    animator.update(0.5);
    near(position(animator.pose, 'Root'), [1.5, 0, 2]);
    animator.setTrigger('go');
    assert.equal(animator.getParameter('go'), true);
    animator.setParameter(1, 7);
    animator.update(0);
    assert.equal(animator.baseLayer.activeState, 'Grin');
    assert.deepEqual(
      animator.parameters.map(({ value }) => value),
      [0.25, 7, false],
    );
  }
});

test('layers follow their names into a new graph', () => {
  const animator = new Animator(model, { clips, graph: GRAPH });
  const [body, extra] = [animator.baseLayer, animator.addLayer('Extra')];
  animator.update(0.5);
  animator.loadStateGraph({ ...GRAPH, layers: [{ name: 'Under', states: [{ name: 'grin' }] }, ...GRAPH.layers] });
  assert.deepEqual([body.index, body.activeState, body.cursor], [1, 'Move', 0.5]);
  assert.throws(() => (extra.weight = 0), failure('NOT_FOUND', /Extra/));
  assert.equal(body.weight, 1);
});

test('a bad graph gives every problem with its line, and warnings reach the caller', () => {
  const layer = {
    name: 'L',
    states: [{ name: 'slide' }],
    transitions: [{ from: 'slide', to: 'slid', conditions: when('x') }],
  };
  assert.throws(
    () => model.createGraph(JSON.stringify({ layers: [layer] }, null, 1), { clips, name: 'hero.json' }),
    (/** @type {import('sinew').SinewError} */ { message, problems }) => {
      const errors = problems.filter(({ severity }) => severity === 'ERROR');
      assert.match(message, /hero\.json/);
      assert.equal(errors.length, 2);
      return errors.every(({ file, line }) => file === 'hero.json' && line > 5);
    },
  );
  /** @type {string[]} */
  const heard = [];
  const graph = { layers: [{ name: 'L', states: [{ name: 'slide' }, { name: 'grin' }] }] };
  new Animator(model, { clips, graph, onWarning: ({ message }) => heard.push(message) }).dispose();
  assert.match(heard.join(), /grin/);
});

test('events come with their payload, and overflow is flagged', () => {
  const animator = new Animator(model, { clips, eventCapacity: 2 });
  animator.baseLayer.playAnim('slide', { playback: 'ONCE_BACKWARD', playbackRate: 2 });
  animator.update(0.125);
  animator.update(1);
  const place = { layer: 'Base', state: 'slide', clip: 'slide', weight: 1 };
  const payload = { time: 0.5, name: 'step', number: 0, string: 'é', foot: { side: 'left' } };
  assert.deepEqual(animator.events, [
    { type: 'CLIP', ...place, time: 0.125, name: 'step', payload },
    { type: 'FINISHED', ...place, time: 0.375 },
  ]);
  assert.deepEqual([animator.eventsOverflowed, clips[0].events], [false, [payload]]);
  animator.setClip(clips[0].withEvents([{ time: 0.1, name: 'tick' }]));
  animator.baseLayer.playAnim('slide');
  animator.update(10);
  assert.deepEqual(
    animator.events.flatMap((event) => (event.type === 'CLIP' ? event.name : [])),
    ['tick', 'tick'],
  );
  assert.ok(animator.eventsOverflowed);
});

test('morph weights and properties animate, and can be overridden', () => {
  const animator = new Animator(model, { clips });
  const weights = () => (animator.evaluate(), animator.pose.weights('Face'));
  animator.baseLayer.playAnim('grin', { playback: 'NONE' });
  animator.baseLayer.cursor = 0.5;
  near(weights(), [0.25, 0.5]);
  near(animator.pose.property('glow'), [1, 2]);
  animator.overrideTarget('smile', 1, 0.5);
  near(weights(), [0.25, 0.75]);
  animator.setBlendWeights(new Float32Array([1]));
  near(weights(), [1, 0.5]);
  animator.setBlendWeights([]);
  near(weights(), [0, 0.5]);
  animator.setBlendWeights(null);
  animator.overrideTarget('smile', 0, 0, 'Face');
  near(weights(), [0.25, 0.5]);
  assert.equal(animator.pose.weights('Hand').length, 0);
});

test('constraints reach their targets', () => {
  const animator = new Animator(model);
  animator.addConstraint({ type: 'TWO_BONE_IK', node: 'Hand' }).setTarget([0, Math.SQRT2, 0]);
  animator.findConstraint('Hand').setPole([0, 0, 5]);
  animator
    .addConstraint({ type: 'SET_MODEL', node: 'Face', name: 'pin' })
    .setTransform({ translation: [2, 4, 6] }, 0.5);
  animator.update(0);
  near(position(animator.pose, 'Hand'), [0, Math.SQRT2, 0], 1e-3);
  near(position(animator.pose, 'Elbow'), [0, Math.SQRT1_2, Math.SQRT1_2], 1e-3);
  near(position(animator.pose, 'Face'), [1, 2, 3]);
});

test('root motion leaves the pose, and adds up across loops', () => {
  const animator = sliding();
  animator.setRootMotion('Root', ['X']);
  animator.update(2.25);
  near([...animator.rootMotion.translation, animator.rootMotion.yaw], [9, 0, 0, 0]);
  near(position(animator.pose, 'Root'), [0, 0, 0]);
});

test('a one-shot plays over its layer, which keeps running', () => {
  const animator = sliding();
  const layer = animator.baseLayer;
  layer.playOneShot('stretch', { fadeIn: 0.5 });
  animator.update(0.25);
  near(position(animator.pose, 'Root'), [0.5, 0, 4]);
  assert.equal(layer.oneShot, 'stretch');
  layer.stopOneShot();
  animator.update(0.25);
  near(position(animator.pose, 'Root'), [2, 0, 0]);
  assert.equal(layer.oneShot, null);
});

test('an inertial transition starts from the old pose', () => {
  const animator = sliding({ inertial: true });
  animator.update(0.5);
  animator.baseLayer.playAnim('stretch', { blendDuration: 0.25, inertial: true });
  animator.update(0);
  near(position(animator.pose, 'Root'), [2, 0, 0], 1e-3);
  animator.update(0.5);
  near(position(animator.pose, 'Root'), [0, 0, 8]);
});

test('at low detail, nodes outside the mask follow at rest', () => {
  const animator = new Animator(model, { clips });
  animator.baseLayer.playAnim('stretch');
  animator.setDetail({ Root: true });
  animator.update(0.5);
  near(position(animator.pose, 'Hand'), [0, 2, 8]);
});

test('a snapshot replays exactly, and a damaged one changes nothing', () => {
  const animator = new Animator(model, { clips, graph: GRAPH });
  animator.update(0.3);
  const snapshot = animator.save();
  animator.update(0.4);
  const later = animator.pose.matrices();
  assert.throws(() => animator.restore(snapshot.map((byte, i) => byte ^ +(i === 40))), failure('DATA', /snapshot/));
  assert.deepEqual(animator.pose.matrices(), later);
  animator.restore(snapshot);
  assert.notDeepEqual(animator.pose.matrices(), later);
  animator.update(0.4);
  assert.deepEqual(animator.pose.matrices(), later);
});

test('a crowd updates as its members would', () => {
  const leader = sliding();
  const crowd = Array.from({ length: 20000 }, () => leader.clone());
  crowd[19999].speed = 2;
  updateCrowd(crowd, 0.125);
  advanceCrowd(crowd, 0.125);
  updateCrowd([], 1);
  near(
    [0, 19999].flatMap((i) => [position(crowd[i].pose, 'Root')[0], crowd[i].baseLayer.cursor]),
    [0.5, 0.25, 1, 0.5],
  );
  assert.equal(leader.baseLayer.activeState, 'START');
});

test("another model's clip binds by name, across prefixes and a name map", async () => {
  const other = await createModel({ nodes: [{ name: 'rig:Root' }, { name: 'Paw' }, { name: 'Tail' }] });
  const curves = [0, 1, 2].map(
    (of) => /** @type {const} */ ({ channel: 'TRANSLATION', of, times: [0], values: [of + 1, 0, 0] }),
  );
  /** @type {string[]} */
  const heard = [];
  const options = { renames: { Paw: 'Hand' }, onWarning: (/** @type {any} */ { message }) => heard.push(message) };
  const animator = new Animator(model, { clips: [model.bindClip(other.createClip({ name: 'far', curves }), options)] });
  animator.baseLayer.playAnim('far');
  animator.update(0);
  near(position(animator.pose, 'Hand'), [3, 1, 0]);
  assert.match(heard.join(), /Tail/);
});

test('bad arguments throw with their cause, and change nothing', () => {
  const animator = new Animator(model, { clips, graph: GRAPH });
  animator.update(0.3);
  const before = animator.save();
  const [a, layer, pose, m] = /** @type {any[]} */ ([animator, animator.baseLayer, animator.pose, model]);
  /** @type {[() => unknown, string, RegExp][]} */
  const cases = [
    [() => layer.play('Grinn'), 'NOT_FOUND', /Grinn.*Grin/],
    [() => layer.playAnim('slid'), 'NOT_FOUND', /slid.*slide/],
    [() => layer.playAnim(clips), 'ARGUMENT', /clip must be a Clip, or the name or index/],
    [() => layer.playAnim(1.5), 'ARGUMENT', /whole number, not 1.5/],
    [() => layer.playAnim('slide', { blendduration: 1 }), 'ARGUMENT', /blendDuration.*"blendduration"/],
    [() => layer.playAnim('slide', { playback: 'loop' }), 'ARGUMENT', /LOOP_FORWARD.*"loop"/],
    [() => layer.assignAnimation('Move'), 'ARGUMENT', /clip.*undefined/],
    [() => layer.assignAnimation('New', 9), 'ARGUMENT', /no clip 9/],
    [() => (layer.weight = '1'), 'ARGUMENT', /weight must be a number/],
    [() => (layer.weight = NaN), 'ARGUMENT', /weight/],
    [() => (layer.mask = undefined), 'ARGUMENT', /mask/],
    [() => (layer.mask = { Hand: { weight: NaN } }), 'ARGUMENT', /"weight" in the mask/],
    [() => (layer.mask = new Map([['Hand', true]])), 'ARGUMENT', /Map/],
    [() => (layer.mask = model), 'ARGUMENT', /sinew Mask, not a Model/],
    [() => a.addLayer('New', 1, { Elbo: true }), 'NOT_FOUND', /Elbo.*Elbow/],
    [() => a.addLayer('a\0b'), 'ARGUMENT', /U\+0000/],
    [() => a.update(), 'ARGUMENT', /dt must be a number, not undefined/],
    [() => a.update(-1), 'ARGUMENT', /dt/],
    [() => a.setParameter('mixx', 1), 'NOT_FOUND', /mixx.*mix/],
    [() => a.setParameter('count', 1.5), 'ARGUMENT', /count/],
    [() => a.getParameter(3), 'ARGUMENT', /no parameter 3/],
    [() => a.setRootMotion('Root', ['W']), 'ARGUMENT', /YAW/],
    [() => a.addConstraint({ node: 'Hand' }), 'ARGUMENT', /type must be one of/],
    [() => a.addConstraint({ type: 'LOOK_AT', node: 'Hand', axis: [1] }), 'ARGUMENT', /axis must be an array of 3/],
    [() => a.loadStateGraph('{'), 'DATA', /graph:1:/],
    [() => a.restore('text'), 'ARGUMENT', /snapshot must be bytes/],
    [() => pose.matrices(new Float32Array(63)), 'ARGUMENT', /64 or more, not Float32Array\(63\)/],
    [() => pose.matrices(undefined, 'ROWS'), 'ARGUMENT', /ROWS_3X4/],
    [() => pose.matrix(4), 'ARGUMENT', /no node 4/],
    [() => pose.palette(0), 'ARGUMENT', /no skin 0/],
    [
      () => m.createClip({ name: 'c', curves: [{ channel: 'SCALE', of: 0, times: 5, values: [] }] }),
      'ARGUMENT',
      /times/,
    ],
    [() => new Animator(/** @type {any} */ (Promise.resolve(model))), 'ARGUMENT', /sinew Model, not a Promise/],
    [() => updateCrowd([animator, m], 1), 'ARGUMENT', /sinew Animator/],
  ];
  for (const [call, status, message] of cases) assert.throws(call, failure(status, message), String(call));
  assert.deepEqual(animator.save(), before);
});

test('explain updates, and tells why each transition was or was not taken', async () => {
  const { model, clips } = await limb();
  const conditions = [
    { parameterName: 'speed', predicate: 'GREATER_THAN', value: 0 },
    { parameterName: 'speed', predicate: 'GREATER_THAN', value: 2 },
  ];
  const states = [{ name: 'slide' }, { name: 'stretch' }, { name: 'grin' }];
  const transitions = [
    { from: 'slide', to: 'stretch', conditions },
    { from: 'slide', to: 'grin', exitTime: 0.5 },
  ];
  const parameters = { speed: { name: 'speed', type: 'FLOAT', value: 1.5 } };
  const animator = new Animator(model, {
    clips,
    graph: { parameters, layers: [{ name: 'Body', states, transitions }] },
  });
  const verdicts = (/** @type {number} */ dt) => animator.explain(dt).map(({ to, verdict }) => `${to} ${verdict}`);
  animator.update(0);
  assert.deepEqual(verdicts(0.25), ['stretch CONDITION', 'grin WAITING']);
  near(position(animator.pose, 'Root'), [1, 0, 0]);
  assert.deepEqual(animator.explain(0)[0], {
    layer: 'Body',
    from: 'slide',
    to: 'stretch',
    verdict: 'CONDITION',
    reason: 'it needs speed > 2, and speed is 1.5',
    condition: { parameter: 'speed', predicate: 'GREATER_THAN', value: 2, actual: 1.5 },
    progress: 0.25,
    time: 0,
  });
  animator.setParameter('speed', 3);
  assert.equal(verdicts(0.1)[0], 'stretch TAKEN');
  assert.throws(() => animator.explain(-1), failure('ARGUMENT', /dt/));
});

test("a tree's children have weights before their state is entered", async () => {
  const { model, clips } = await limb();
  const children = ['slide', 'stretch'].map((name, index) => ({ name, point: 4 * index }));
  const states = [{ name: 'grin' }, { name: 'Move', blendTree: { type: '1D', parameter: 'speed', children } }];
  const parameters = { speed: { name: 'speed', type: 'FLOAT', value: 1 } };
  const { baseLayer } = new Animator(model, { clips, graph: { parameters, layers: [{ name: 'Body', states }] } });
  assert.deepEqual(baseLayer.childWeights('Move'), [
    { name: 'slide', weight: 0.75 },
    { name: 'stretch', weight: 0.25 },
  ]);
  assert.deepEqual(baseLayer.childWeights('grin'), []);
  assert.throws(() => baseLayer.childWeights(2), failure('ARGUMENT', /no state 2/));
});

test("messages name JavaScript's options, and leave the user's names alone", async () => {
  const { model } = await limb();
  assert.throws(() => new Animator(model, { eventCapacity: 5000 }), failure('LIMIT', /^eventCapacity is 5000/));
  assert.throws(() => model.findClip(/** @type {any} */ (undefined)), failure('ARGUMENT', /name is missing$/));
  assert.throws(() => model.findClip('event_capacity is NULL'), failure('NOT_FOUND', /"event_capacity is NULL"/));
});

test('a path is not taken for JSON text', async () => {
  const { model } = await limb();
  assert.throws(() => new Animator(model, { graph: 'graph.json' }), failure('ARGUMENT', /bytes, not "graph.json"/));
  assert.throws(() => model.createMask('Elbow'), failure('ARGUMENT', /^the mask must be an object/));
});

test("an object's fields do not lead a logger into the module's memory", async () => {
  const { model, clips } = await limb();
  assert.deepEqual(Object.keys(clips[0]), ['name', 'duration']);
  assert.doesNotMatch(inspect(new Animator(model).baseLayer, { depth: null }), /HEAP/);
});

test('a mask gives the weight of a property', async () => {
  const { model } = await limb();
  const masks = [model.createMask({ glow: { weight: 0.25 } }), model.createMask({ Elbow: true })];
  assert.deepEqual([masks[0].propertyWeight('glow'), masks[1].propertyWeight(0)], [0.25, 0]);
});

test('layers that the user holds stay right when one is removed, and that one says so', () => {
  const animator = sliding();
  const [middle, top] = ['Middle', 'Top'].map((name) => animator.addLayer(name));
  middle.playAnim('stretch');
  top.playAnim('grin');
  animator.update(0.25);
  animator.removeLayer(middle);
  top.weight = 0.5;
  animator.update(0.25);
  assert.deepEqual([top.index, animator.layers], [1, [animator.baseLayer, top]]);
  near(position(animator.pose, 'Root'), [2, 0, 0]);
  near(animator.pose.weights('Face'), [0.125, 0.25]);

  const again = animator.addLayer('Middle');
  for (const use of [() => middle.weight, () => middle.playAnim('slide'), () => animator.removeLayer(middle)])
    assert.throws(use, failure('NOT_FOUND', /"Middle" has been removed/));
  assert.throws(() => animator.removeLayer('Tip'), failure('NOT_FOUND', /"Top"/));
  assert.throws(() => animator.removeLayer(7), failure('ARGUMENT', /\b7\b/));
  assert.throws(() => animator.removeLayer(sliding().baseLayer), failure('ARGUMENT', /this animator's/));
  animator.moveLayer(again, 1);
  assert.deepEqual([again.index, top.index, top.activeState], [1, 2, 'grin']);
  animator.removeLayer('Top');
  animator.removeLayer(0);
  assert.ok(animator.baseLayer === again && again.index === 0);
});

test('with skipUnknown a stale mask path is a warning, as code from PlayCanvas needs', (t) => {
  const mask = { 'Root/Elbow': { children: true }, 'Root/Elbow/Gone': true };
  assert.throws(() => sliding().addLayer('Arm', 1, mask), failure('NOT_FOUND', /Gone/));
  const onWarning = t.mock.fn();
  const layer = sliding({ skipUnknown: true, onWarning }).clone().addLayer('Arm', 1, mask);
  for (const made of [layer.mask, model.createMask(mask, { skipUnknown: true, onWarning })])
    assert.deepEqual([made?.weight('Root'), made?.weight('Hand')], [0, 1]);
  assert.deepEqual(
    onWarning.mock.calls.map((call) => /Gone/.test(call.arguments[0].message)),
    [true, true],
  );
});
