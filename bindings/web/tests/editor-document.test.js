// The editor's document, without a browser. The library says whether an edit means what it should.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { buildSync } from 'esbuild';
import { produce } from 'immer';
import { Animator, createModel, loadModel, SinewError } from 'sinew';
import { example, near, PACKAGE } from './support.js';

const contents = ['edits', 'forms', 'json', 'masks', 'paths', 'places']
  .map((name) => `export * from './${name}.ts';`)
  .join('');
const stdin = { contents, resolveDir: join(PACKAGE, 'playground/document') };
const [bundle] = buildSync({ stdin, bundle: true, format: 'esm', write: false }).outputFiles;
const { fold, unfold, read, write, placeInGraph, bestMatch, Skeleton, ...edits } = await import(
  `data:text/javascript;base64,${Buffer.from(bundle.contents).toString('base64')}`
);

const model = await loadModel(example('character.glb'));
/** @type {(file: object, change: (graph: any) => unknown) => any} */
const edited = (file, change) =>
  JSON.parse(
    write(
      fold(
        produce(unfold(file), (/** @type {any} */ draft) => void change(draft)),
        file,
      ),
    ),
  );

const EDITOR_FORM = {
  name: 'An asset',
  data: {
    layers: {
      0: { name: 'Base', states: [0, 3, 4], transitions: [0, 1] },
      2: { name: 'Top', states: [7], transitions: [] },
    },
    states: {
      0: { name: 'START', id: 0, posX: 50, posY: 100, nodeType: 3 },
      3: { name: 'Idle', id: 3, posX: 300, posY: 40, nodeType: 1, defaultState: true },
      4: { name: 'Walk', id: 4, posX: 600, posY: 90, nodeType: 1, speed: 0.5 },
      7: { name: 'Wave', id: 7, posX: 1, posY: 2 },
      9: { name: 'Unused', id: 9 },
    },
    transitions: {
      0: { from: 0, to: 3, defaultTransition: true, edgeType: 1, conditions: {} },
      1: {
        from: 3,
        to: 4,
        conditions: { 5: { parameterName: 'go', predicate: 'EQUAL_TO', value: true }, 6: { parameterName: null } },
      },
    },
    parameters: { 4: { name: 'go', type: 'BOOLEAN', value: true } },
  },
};

test('a graph in either form comes back as it was', () => {
  const files = ['character', 'combat', 'patrol', 'ragdoll'].map((name) =>
    read(readFileSync(example(`${name}.graph.json`), 'utf8')),
  );
  const noted = {
    parameters: { comment: 'a note', _x: { type: 'FLOAT' } },
    layers: [{ name: 'A', later: [1] }],
    $schema: 's',
  };
  for (const file of [...files, noted, EDITOR_FORM])
    assert.deepEqual(
      edited(file, () => {}),
      file,
    );
});

test("edits in the PlayCanvas Editor's form keep its ids and layout, and play", () => {
  const file = edited(EDITOR_FORM, (graph) => {
    const [base] = graph.layers;
    edits.renameState(graph, {}, base, 'Walk', 'Stroll');
    edits.addState(base, null, { name: 'Run' });
    edits.addTransition(base, null, 'ANY', edits.groupState(base, 'Run'));
    edits.renameParameter(graph, {}, 'go', 'moving');
    graph.layers.reverse();
  });
  const { states, layers, transitions } = file.data;
  assert.deepEqual(states[4], { ...EDITOR_FORM.data.states[4], name: 'Stroll', clip: 'Walk' });
  assert.deepEqual([states[9].name, layers[0].name, layers[2].name], ['Unused', 'Top', 'Base']);
  assert.equal(transitions[1].conditions[5].parameterName, 'moving');
  const animator = new Animator(model, { graph: write(file) });
  const visited = Array.from({ length: 30 }, () => (animator.update(0.1), animator.findLayer('Base').activeState));
  assert.deepEqual([...new Set(visited)].slice(-2), ['Stroll', 'Run']);
});

test('a problem is found again in either form', () => {
  for (const file of [EDITOR_FORM, read(readFileSync(example('character.graph.json'), 'utf8'))]) {
    const broken = edited(file, ({ layers }) => {
      Object.assign(layers[0].states[1], { extras: 'é😀'.repeat(9), clip: 'Nothing' });
      layers[0].transitions[1].time = -1;
      layers[1].mask = { Nowhere: true };
    });
    const text = write(broken);
    assert.throws(
      () => model.createGraph(text),
      (error) => {
        assert.ok(error instanceof SinewError);
        const places = error.problems
          .filter(({ message }) => /Nothing|Nowhere|time/.test(message))
          .map((each) => placeInGraph(broken, text, each));
        const state = unfold(broken).layers[0].states[1].name;
        assert.deepEqual(
          new Set(places),
          new Set([
            { layer: 0, state },
            { layer: 0, transition: { owner: null, index: 1 } },
            { layer: 1, mask: true },
          ]),
        );
        return true;
      },
    );
  }
});

test('comments become notes that the library passes over', () => {
  const file = read(
    '// top\n{"layers": [{"name": "A", /* arms */ "mask": {/* only */ "Spine": true}, "states": [{"name": "Idle"},]}]}',
  );
  assert.deepEqual([file['//'], file.layers[0]['//']], ['top', 'arms\nonly']);
  model.createGraph(write(file), { onWarning: ({ message }) => assert.fail(message) });
});

test('a mask edit changes just the nodes that it is for, whatever their names', async () => {
  let seed = 7;
  const random = (/** @type {number} */ count) => (seed = (seed * 48271) % 2147483647) % count;
  const names = ['twin', 'twin', '', '_hidden', 'a/b', '#1', '@head', 'comment'];
  const nodes = Array.from({ length: 40 }, (_, node) => ({
    name: names[random(16)] ?? `n${node}`,
    parent: node < 2 ? -1 : random(node),
  }));
  const skeleton = new Skeleton(await createModel({ nodes }), {});
  /** @type {(node: number, top: number) => boolean} */
  const isUnder = (node, top) => node === top || (node >= 0 && isUnder(nodes[node].parent, top));
  let mask;
  let expected = nodes.map(() => 1);
  for (let step = 0; step < 300; step++) {
    const [top, weight, alone] = [random(nodes.length), [0, 0.25, 1][random(3)], random(2)];
    mask = alone ? skeleton.withNode(mask, top, weight) : skeleton.withBranch(mask, top, weight);
    expected = expected.map((before, node) => ((alone ? node === top : isUnder(node, top)) ? weight : before));
    near(skeleton.weigh(mask).nodes, expected, 0);
  }
});

test('a dropped file stands for a path only if nothing in their folders disagrees', () => {
  assert.equal(bestMatch('b/skin.png', ['a/skin.png', 'hero/B/skin.png', 'skin.png']), 'hero/B/skin.png');
  assert.equal(bestMatch('../b/skin.png', ['skin.png']), 'skin.png');
  assert.equal(bestMatch('b/skin.png', ['a/skin.png']), undefined);
  assert.equal(bestMatch('skin.png', ['a/skin.png', 'b/skin.png']), undefined);
});
