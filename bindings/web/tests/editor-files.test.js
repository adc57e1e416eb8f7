import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { after, test } from 'node:test';
import { unzipSync } from 'fflate';
import { frames, launch, screenshot } from './browser.js';
import { DESKTOP, Editor } from './editor.js';
import { cardFbx, redPng, walkBvh } from './motion-files.js';
import { example, scratchFolder, splitModel } from './support.js';

const { visit, close } = await launch();
after(close);

const NO_PICTURE = { ...DESKTOP, picture: false };
const NEW = 'Open as a new character';
const read = (/** @type {string} */ name) => readFileSync(example(name));
/** @type {(picture: number[], channel: number, by: number) => number} */
const redderThan = (picture, channel, by) =>
  picture.filter((red, i) => i % 4 === 0 && red > picture[i + channel] + by).length;

test('every dropped file is used or named as left out, a bad drop changes nothing, and names stay text', () =>
  visit('#arm', NO_PICTURE, async (page) => {
    const editor = await new Editor(page).settle();
    const arm = await editor.graph();
    assert.match(
      await editor.drop({ 'cut.glb': read('character.glb').subarray(0, 500) }),
      /Nothing was loaded\s+Left out cut\.glb: /,
    );
    const strays = await editor.drop({ 'a.png': redPng, 'a.bin': redPng, 'layers.json': '{"layers": 5}' });
    assert.match(
      strays,
      /Left out a\.png: it is no model.*Left out a\.bin: .*Left out layers\.json: layers\.json:1:\d+: error/s,
    );
    assert.doesNotMatch(strays, /UTF/);
    assert.deepEqual(await editor.graph(), arm);

    const graph = {
      parameters: { model: { type: 'FLOAT' } },
      layers: [{ name: 'A', mask: { Spin: true }, states: [{ name: 'Idle' }] }],
    };
    const mixed = await editor.drop({
      'package.json': '{"name": "game"}',
      'broken.json': '{"layers": [',
      'fox.glb': read('character.glb'),
      'moves.glb': read('moves.glb'),
      'mine.json': JSON.stringify(graph),
    });
    for (const line of [
      /Opened fox/,
      /Left out package\.json/,
      /Left out broken\.json: .*line 1/,
      /moves\.glb: \d+ clips, bound/,
    ])
      assert.match(mixed, line);
    await page.getByRole('button', { name: /error: .*"Spin".*did you mean/ }).click();
    await editor.press('Remove Spin from the mask');
    assert.match(await editor.problems(), /No problems/);
    await editor.control('model').fill('-1');
    assert.match(
      await editor.drop({ 'g.json': read('character.graph.json') }, 'Cancel'),
      /Left out g\.json: the present graph was kept/,
    );

    const take = '{"model": "fox.glb", "script": [{"do": "playAnim", "clip": "Wave"}]}';
    assert.match(await editor.drop({ 'wave.take.json': take }), /Opened wave/);
    await editor.role('button', 'Stop the take').waitFor();
    await frames(page, 2);
    assert.equal(await editor.playing('Base'), 'Wave');
    assert.match(
      await editor.drop({ 'b.take.json': '{"model": "fox.glb"}', 'g.json': read('character.graph.json') }),
      /g\.json: the graph/,
    );
    await editor.control('Recoil weight').waitFor();
    const lacking = {
      'x.take.json': '{"model": "fox.glb", "attachments": [{"model": "hat.glb"}]}',
      'fox.glb': read('character.glb'),
    };
    assert.match(await editor.drop(lacking, NEW), /Opened fox\s+Left out x\.take\.json: .*fox\.glb: the character/s);
    await editor.drop({ 'g.json': read('character.graph.json') });
    const several = { 'one.json': JSON.stringify(graph), 'two.json': JSON.stringify(graph) };
    assert.match(await editor.drop(several), /Nothing was loaded.*one\.json: it is not the only graph.*two\.json/s);

    const states = { 0: { name: 'START', id: 0, posX: 5, posY: 6 }, 1: { name: 'Idle', id: 1, posX: 300, posY: 40 } };
    const laidOut = {
      layers: { 0: { name: 'A', states: [0, 1], transitions: [0] } },
      states,
      transitions: { 0: { from: 0, to: 1 } },
    };
    await editor.drop({ 'playcanvas.json': JSON.stringify(laidOut) }, 'Replace the graph');
    assert.match((await editor.state('Idle').getAttribute('style')) ?? '', /translate\(300px, 40px\)/);
    assert.deepEqual(await editor.graph(), laidOut);

    const unreached = { layers: [{ name: 'A', states: [{ name: 'Idle' }, { name: 'Run' }, { name: 'Walk' }] }] };
    await editor.drop({
      'c.take.json': JSON.stringify({ model: 'fox.glb', graph: unreached, script: [{ do: 'play', state: 'Run' }] }),
    });
    await page.getByText('1 warning', { exact: true }).waitFor();
    assert.match(await editor.problems(), /"Walk" cannot be reached/);

    const name = '<img src=x id=markup>';
    const { gltf, bin } = splitModel('data/a.bin', name);
    assert.match(await editor.drop({ [`${name}.gltf`]: gltf }, NEW), /<img src=x id=markup>\.gltf.*a\.bin/s);
    await editor.drop({ [`${name}.gltf`]: gltf, 'a.bin': bin }, NEW);
    await editor.state(name).click();
    assert.equal(await editor.playing('Base'), name);
    for (const tab of ['Mask', 'Clips', 'Take']) {
      await editor.tab(tab);
      await page.getByRole('tabpanel').getByText(name).first().waitFor();
      assert.equal(await page.locator('#markup').count(), 0);
    }

    await editor.press('Projects and demos');
    await editor.press('Delete wave');
    await editor.press('Cancel');
    await editor.press('Delete b');
    await editor.press('Delete');
    await editor.role('button', 'Delete b').waitFor({ state: 'hidden' });
    await editor.role('button', 'Delete wave').waitFor();
    await page.getByRole('button', { name: /^fox/ }).last().click();
    assert.equal(await editor.control('model').inputValue(), '-1');
  }));

test('a folder keeps files of one name apart, and a file may change on the disk after its drop', (t) =>
  visit('#arm', NO_PICTURE, async (page) => {
    const editor = await new Editor(page).settle();
    const { gltf, bin } = splitModel('b/data.bin');
    const folder = join(scratchFolder(t), 'hero');
    for (const [path, bytes] of Object.entries({ 'a/data.bin': 'wrong', 'b/data.bin': bin, 'hero.gltf': gltf })) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), bytes);
    }
    assert.match(await editor.drag([folder]), /Opened hero\s+Left out hero\/a\/data\.bin/);
    writeFileSync(join(folder, 'hero.gltf'), 'changed');
    assert.match(
      await editor.drop({ 'g.json': '{"layers": [{"name": "L", "states": [{"name": "Mover"}]}]}' }),
      /Added to hero/,
    );
    await editor.reload();
    assert.ok(Math.abs((await editor.poseAfter(5))[12] - 1) < 1e-4);
    const files = Object.keys(unzipSync(await editor.download('Take')));
    assert.deepEqual(files.sort(), ['b/data.bin', 'hero.gltf', 'hero.graph.json', 'hero.take.json']);
  }));

test("another character's motion is retargeted, and its bone map can be corrected", () =>
  visit('#arm', NO_PICTURE, async (page) => {
    const editor = await new Editor(page).settle();
    await editor.drop({ 'bear.glb': read('bear.glb') });
    assert.match(
      await editor.drop({ 'fox.glb': read('character.glb') }, 'Add the clips to bear'),
      /16 clips, retargeted/,
    );
    await editor.tab('States');
    await editor.choose('Add a state', 'Wave');

    const waving = await editor.poseAfter(6);
    await editor.tab('Clips');
    await editor.press('fox.glb');
    await page.getByText('Bone map').click();
    assert.equal(await editor.control("Motion's right hand").innerText(), 'Hand_R');
    await editor.choose("Motion's right hand", 'Head');
    await editor.choose("Motion's left hand", 'Head');
    await page.locator('.inspector .problem.error').first().waitFor();
    await editor.press('Undo');
    await editor.press('Undo');
    await editor.choose("Motion's right hand", 'Blaster');
    await editor.reload();
    assert.deepEqual((await editor.graph()).clips, [
      { file: 'fox.glb', retarget: { humanoid: { rightHand: 'Blaster' } } },
    ]);
    const corrected = await editor.poseAfter(6);
    const apart = Math.max(...corrected.map((value, i) => Math.abs(value - waving[i])));
    assert.ok(apart > 1e-3, `${apart}`);
  }));

test('motions with one name are all kept, and one that cannot be retargeted harms no other', () =>
  visit('#arm', NO_PICTURE, async (page) => {
    const editor = await new Editor(page).settle();
    const { gltf, bin } = splitModel('a.bin', 'Go');
    const files = { 'hero.gltf': `${gltf} `, 'run.gltf': gltf, 'walk.gltf': gltf, 'a.bin': bin, 'far.bvh': walkBvh };
    assert.match(await editor.drop(files), /Left out far\.bvh: none of its nodes.*the clip run, .*the clip walk, /s);
    assert.match(await editor.problems(), /No problems/);

    const clips = ['moves.glb', { file: 'far.bvh', retarget: true }];
    await editor.drop({
      'a.take.json': JSON.stringify({ model: 'fox.glb', clips, hidden: 'Root' }),
      'fox.glb': read('character.glb'),
      'moves.glb': read('moves.glb'),
      'far.bvh': walkBvh,
    });
    assert.match(await editor.problems(), /1 error.*far\.bvh: error: .*no humanoid/);
    await editor.tab('Clips');
    assert.ok(parseInt((await page.getByRole('searchbox').getAttribute('placeholder'))?.slice(7) ?? '') > 16);
    await editor.tab('Take');
    await editor.control('Show Blaster').click();
    await page.locator('[aria-label="Show Blaster"]:checked').waitFor();
    const { hidden } = JSON.parse(Buffer.from(unzipSync(await editor.download('Take'))['a.take.json']).toString());
    assert.ok(hidden.length > 0 && !hidden.includes('Root') && !hidden.includes('Blaster'));
  }));

test('work in two tabs on one project is kept twice', () =>
  visit('#arm', NO_PICTURE, async (page) => {
    const first = await new Editor(page).settle();
    const opening = page.waitForEvent('popup');
    await page.evaluate(() => void open(location.href));
    const second = await new Editor(await opening).settle();
    await first.type('Name of layer 2', 'First');
    await first.settle();
    await second.type('Name of layer 2', 'Second');
    assert.match(await second.notice(), /saved as a copy/);
    for (const editor of [first, second]) await editor.reload();
    const names = await Promise.all([first, second].map((editor) => editor.control('Name of layer 2').inputValue()));
    assert.deepEqual(names, ['First', 'Second']);
  }));

test('BVH and FBX files are drawn, the camera goes along, and a texture can come later', () =>
  visit('#arm', { viewport: { width: 500, height: 800 } }, async (page) => {
    const editor = await new Editor(page).settle();
    const fetches = () =>
      page.evaluate(() => performance.getEntriesByType('resource').filter(({ name }) => name.includes('tools')).length);
    assert.equal(await fetches(), 0);
    const far = walkBvh.replace('Time: 0.5', 'Time: 5').replace(/^([12]00) 100/gm, '$10 100');
    await editor.drop({ 'far.bvh': far }, NEW);
    for (const count of [2, 40, 40]) assert.ok(redderThan(await frames(page, count), 2, 30) > 2);
    assert.equal(await fetches(), 2); // its JavaScript and its .wasm file

    await editor.drop({ 'card.fbx': cardFbx(0) }, NEW);
    assert.match(await editor.problems(), /red\.png/);
    const plain = await frames(page, 2);
    assert.match(await editor.drop({ 'red.png': redPng }), /Added to card/);
    const red = await frames(page, 2);
    await screenshot(page, 'fbx');
    assert.ok(redderThan(red, 1, 80) > 20 && !redderThan(plain, 1, 80));
    assert.match(await editor.problems(), /No problems/);
  }));
