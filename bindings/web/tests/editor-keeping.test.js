// Nothing is lost without a question, and no name is cut short.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { unzipSync } from 'fflate';
import { cookModel, loadModel } from 'sinew/tools';
import { frames, launch } from './browser.js';
import { DESKTOP, Editor } from './editor.js';
import { example, near } from './support.js';

const { visit, close } = await launch();
after(close);

const NO_PICTURE = { ...DESKTOP, picture: false };
const read = (/** @type {string} */ name) => readFileSync(example(name));

test('removing a thing with contents asks first, and undo outlasts a reload and a visit to another project', () =>
  visit('#character', NO_PICTURE, async (page) => {
    const editor = await new Editor(page).settle();
    const original = await editor.graph();
    await editor.press('Settings of speed');
    assert.match(await editor.confirm('Remove speed', 'Cancel'), /used by 1 blend tree and \d commands/);
    await editor.choose('Find', 'Move');
    assert.match(await editor.confirm('Remove Move', 'Cancel'), /a blend tree of 3 clips and 2 transitions/);
    await editor.choose('Plays', 'A clip');
    await editor.answer('Cancel');
    assert.ok(await editor.role('button', 'Undo').isDisabled());

    await editor.type('Name of layer 1', 'Legs');
    await editor.drop({ 'moves.glb': read('moves.glb') }, 'Add the clips to character');
    const withMoves = unzipSync(await editor.download('Take'));
    await editor.press('moves.glb');
    await editor.confirm("Remove this file's clips", 'Remove');
    assert.match(await editor.confirm('Remove Aim', 'Remove'), /2 states, 2 transitions and a mask/);
    await editor.press('Undo');
    await editor.press('Mute Face');
    await editor.tab('Text');
    await editor.control("The graph's text").fill('{"layers": [{"name": "Typed"}]}');

    await editor.press('Projects and demos');
    await page.getByRole('button', { name: /^Robot arm/ }).click();
    await editor.control('Wrist weight').waitFor();
    await editor.reload();
    await editor.press('Projects and demos');
    await page.getByRole('button', { name: /^Character/ }).click();
    assert.equal(await editor.role('button', 'Mute Face').getAttribute('aria-pressed'), 'true');
    await editor.press('Redo');
    assert.equal(await editor.control('Aim weight').count(), 0);
    await editor.tab('Text');
    assert.match(await editor.confirm('Apply', 'Cancel'), /edited since you began to type/);
    assert.match(await editor.control("The graph's text").inputValue(), /Typed/);
    await editor.confirm('Discard', 'Discard it');
    await editor.press('Undo');
    await editor.press('Undo');
    assert.deepEqual(unzipSync(await editor.download('Take')), withMoves);
    await editor.press('Undo');
    await editor.press('Undo');
    assert.deepEqual(await editor.graph(), original);

    // Once no step has a file, its copy goes.
    await editor.press('Add a layer');
    await editor.settle();
    const blobs = await page.evaluate(async () => {
      const result = (/** @type {IDBRequest} */ request) =>
        new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await result(indexedDB.open('sinew-projects'));
      const records = await result(database.transaction('projects').objectStore('projects').getAll());
      return records.flatMap((/** @type {unknown} */ record) => (record instanceof Blob ? [record.size] : []));
    });
    assert.deepEqual(blobs, [read('character.glb').length]);
  }));

test('work that the browser did not save is left only after asking, and a model can be replaced', () =>
  visit('#arm', NO_PICTURE, async (page) => {
    const editor = await new Editor(page).settle();
    const graph = { layers: [{ name: 'Mine', mask: { '@spine': { children: true } } }] };
    await editor.drop({ 'bear.glb': read('bear.glb'), 'g.json': JSON.stringify(graph) });
    const replaced = await editor.drop({ 'fox.glb': read('character.glb') }, 'Replace the model, and keep the set-up');
    assert.match(replaced, /in place of bear\.glb/);
    await editor.press('Projects and demos');
    await editor.type('Name of the project', 'hero');
    await page.keyboard.press('Escape');
    const files = async () => Object.keys(unzipSync(await editor.download('Take'))).sort();
    assert.deepEqual(await files(), ['fox.glb', 'hero.graph.json', 'hero.take.json']);
    assert.deepEqual(await editor.graph(), graph);
    await editor.press('Undo');
    await editor.press('Undo');
    assert.deepEqual(await files(), ['bear.glb', 'bear.graph.json', 'bear.take.json']);

    await editor.settle();
    await page.evaluate(() => {
      IDBObjectStore.prototype.put = () => {
        throw new DOMException('the disk is full', 'QuotaExceededError');
      };
    });
    await editor.type('Name of layer 1', 'Unsaved');
    await page.getByText('Not saved', { exact: true }).waitFor();
    assert.match(await editor.notice(), /did not save.*the disk is full/s);
    for (const answer of ['Cancel', 'Leave it unsaved']) {
      assert.equal(await editor.control('Name of layer 1').inputValue(), 'Unsaved');
      await page.evaluate(() => (location.hash = 'arm'));
      await editor.answer(answer);
      await page.locator('.busy').waitFor({ state: 'hidden' });
    }
    await editor.control('Wrist weight').waitFor();
  }));

test("a cooked file comes back with its layout, script and other files' clips; the program's is driven", () =>
  visit('#character', NO_PICTURE, async (page) => {
    const editor = await new Editor(page).settle();
    await editor.press('Arrange the states');
    await editor.drop({ 'moves.glb': read('moves.glb') }, 'Add the clips to character');
    await editor.press('Add as a state of Base');
    await editor.press('Start here');
    const { clips, ...graph } = await editor.graph();
    assert.deepEqual(clips, [{ file: 'moves.glb' }]);
    const [pose, cooked] = [await editor.poseAfter(4), await editor.download('Cooked file')];
    await editor.drop({ 'hero.sinew': cooked });
    await editor.reload();
    assert.deepEqual(await editor.graph(), graph);
    near(await editor.poseAfter(4), pose, 0.01);
    await editor.press('Play the take');
    await editor.role('button', 'Stop the take').waitFor();

    cooked[cooked.length - 20] ^= 1;
    assert.match(await editor.drop({ 'damaged.sinew': cooked }), /its graph for editing is damaged/);
    const animator = { graph: read('character.graph.json') };
    const { bytes } = cookModel(await loadModel(read('character.glb')), { animator, floats: true });
    await editor.drop({ 'plain.sinew': bytes });
    await editor.choose('Base state', 'Jump');
    assert.equal(await editor.control('Base state').innerText(), 'Jump');
    assert.deepEqual(await editor.download('Cooked file'), Buffer.from(bytes));
  }));

test('long names show whole and stay text, on a desktop and on a phone', () =>
  visit('#arm', NO_PICTURE, async (page) => {
    const editor = await new Editor(page).settle();
    const long = (/** @type {string} */ end) => `<b id=markup>Armature|blendShape1.Upper_Body_Attack_${end}`;
    const condition = { parameterName: long('go'), predicate: 'GREATER_THAN', value: 1 };
    const layer = {
      name: long('Layer'),
      states: ['Left', 'Right'].map((side) => ({ name: long(side), clip: 'Wave' })),
      transitions: [{ from: long('Left'), to: long('Right'), conditions: [condition] }],
    };
    const graph = { parameters: { [long('go')]: { type: 'FLOAT' } }, layers: [layer] };
    await editor.drop({ 'fox.glb': read('character.glb'), 'g.json': JSON.stringify(graph) });
    /** Checks each element with such a name, and those around it, for text that does not fit. */
    const assertWhole = async () => {
      await frames(page, 2);
      const { seen, cut } = await page.evaluate(() => {
        const boxes = [
          ...document.querySelectorAll('button, textarea, output, .state, .field, [role=option], .transition-label'),
        ];
        const named = boxes.filter((box) => box.textContent?.includes('Armature|') && box.checkVisibility());
        const spills = (/** @type {Element} */ box) =>
          box.scrollWidth > box.clientWidth + 16 || box.scrollHeight > box.clientHeight + 2;
        return { seen: named.length, cut: named.filter(spills).map((box) => box.outerHTML) };
      });
      assert.deepEqual([seen > 1, cut, await page.locator('#markup').count()], [true, [], 0]);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize()?.width);
    };
    for (const width of [1280, 360]) {
      await page.setViewportSize({ width, height: 800 });
      await editor.tab('States');
      await editor.choose('Find', long('Left'));
      await assertWhole();
      await page.locator('.inspector .choice').click();
      await editor.control('To').click();
      await assertWhole();
      const menu = (await page.locator('.menu').boundingBox()) ?? assert.fail();
      assert.ok(menu.x >= 0 && menu.x + menu.width <= width && menu.y >= 0 && menu.y + menu.height <= 800);
      await page.keyboard.press('Escape');
    }
    await editor.tab('Layers');
    await assertWhole();
  }));
