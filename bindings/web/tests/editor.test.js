import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { unzipSync } from 'fflate';
import { changed, frames, launch, screenshot } from './browser.js';
import { DESKTOP, Editor } from './editor.js';
import { example, near, ROOT, scratchFolder, SHARED, WITH_SHARED } from './support.js';

const { visit, close } = await launch();
after(close);

const PROGRAM = process.env.SINEW ?? join(ROOT, 'build/sinew');
const WITH_PROGRAM = { skip: !existsSync(PROGRAM) && 'build the program with `make`, or set SINEW to its path' };
const NO_PICTURE = { ...DESKTOP, picture: false };

/** Knight where the public files are there, and else the demo's model. */
const BARE = WITH_SHARED.skip
  ? { path: example('character.glb'), run: 'Run', wave: 'Wave', spine: 'Spine', head: 'Head' }
  : {
      path: join(SHARED, 'models/KayKit-Knight/Knight.glb'),
      run: 'Running_A',
      wave: 'Cheer',
      spine: 'spine',
      head: 'head',
    };

/** @type {(...words: string[]) => number[]} */
function sample(...words) {
  const output = execFileSync(PROGRAM, ['sample', ...words, '--fps', '10', '--duration', '2', '--frames', '7']);
  return JSON.parse(output.toString()).nodes.flatMap((/** @type {any} */ node) => node.world);
}

test(
  'a two-layer character is built from a bare model, survives a reload, and plays the same in the program',
  WITH_PROGRAM,
  (t) =>
    visit('', NO_PICTURE, async (page) => {
      const editor = await new Editor(page).settle();
      await editor.drag([BARE.path]);
      const idle = await editor.poseAfter(7);

      await editor.choose('Add a parameter', 'Float');
      await editor.type('Parameter name', 'speed');
      await editor.type('Starts at', '1');
      await editor.choose('Add a state', BARE.run);
      await frames(page, 2);
      await editor.dragBetween(editor.state('Idle').locator('.source'), editor.state(BARE.run));
      await editor.choose('Add a condition', 'speed');
      await editor.type('Condition 1 value', '0.5');
      await editor.choose('When', 'Within a window');
      await editor.type('Fade time', '0.5');

      await editor.press('Add a layer');
      await editor.type('Name of layer 2', 'Upper');
      await editor.choose('Add a state', BARE.wave);
      await editor.type('Upper weight, as a number', '0.8');
      await editor.tab('Mask');
      await editor.press('Tick none');
      await editor.control('Search nodes and morph targets').fill(BARE.spine);
      await editor.role('treeitem', BARE.spine).locator('.tick').click();
      await editor.control('Search nodes and morph targets').fill(BARE.head);
      await editor.role('treeitem', BARE.head).click();
      await editor.type('Weight of the branch, as a number', '0.25');
      const built = await editor.poseAfter(7);
      assert.ok(built.some((value, i) => Math.abs(value - idle[i]) > 0.1));
      assert.match(await editor.problems(), /No problems/);

      await editor.reload();
      near(await editor.poseAfter(7), built, 0);
      const graph = await editor.graph();
      assert.deepEqual(graph.layers[1].mask, {
        [BARE.spine]: { children: true },
        [BARE.head]: { children: true, weight: 0.25 },
      });
      assert.deepEqual(graph.layers[0].transitions[1].window, [0.3, 0.7]);

      const folder = scratchFolder(t);
      const [zip, cooked, glb] = [
        await editor.download('Take'),
        await editor.download('Cooked file'),
        await editor.download('GLB'),
      ];
      const files = unzipSync(zip);
      for (const [name, bytes] of Object.entries({ ...files, 'hero.sinew': cooked }))
        writeFileSync(join(folder, name), bytes);
      const take = Object.keys(files).find((name) => name.endsWith('.take.json')) ?? assert.fail('no take');
      near(sample(join(folder, take)), built);
      near(sample(join(folder, 'hero.sinew')), built, 0.01); // compressed to 0.1 mm at 3 cm from a joint

      await editor.drop({ 'again.zip': zip });
      assert.deepEqual(unzipSync(await editor.download('Take')), files);
      await editor.drop({ 'again.glb': glb, 'graph.json': JSON.stringify(graph) }, 'Open as a new character');
      near(await editor.poseAfter(7), built);
      await editor.drop({ 'hero.sinew': cooked });
      near(await editor.poseAfter(7), built, 0.01);
      assert.deepEqual(await editor.graph(), graph);
      assert.deepEqual(await editor.download('Cooked file'), cooked);

      await editor.type('Upper weight, as a number', '0.2');
      const lighter = await editor.poseAfter(7);
      assert.ok(lighter.some((value, i) => Math.abs(value - built[i]) > 0.1));
      writeFileSync(join(folder, 'lighter.sinew'), await editor.download('Cooked file'));
      near(sample(join(folder, 'lighter.sinew')), lighter);
    }),
);

test('layers, masks and the picture: each control shows, a joint can be clicked, and a jump stays in the frame', () =>
  visit('#arm', { viewport: { width: 1000, height: 600 } }, async (page) => {
    const editor = await new Editor(page).settle();
    await editor.choose('Find', 'Pick');
    await editor.press('Pause');
    await editor.press('Play it now');
    assert.equal(await editor.playing('Base'), 'Pick');
    await editor.press('Play');
    await frames(page, 12);
    await editor.press('Pause');
    await editor.control('Wrist weight').fill('1');
    await editor.control('Edit Wrist').check();
    let picture = await frames(page);
    for (const act of [
      () => editor.press('Solo Wrist'),
      () => editor.press('Solo Wrist'),
      () => editor.press('Mute Base'),
      () => editor.press('Mute Base'),
      () => editor.press('Wrist mask: arm_wrist_roll').then(() => editor.press('Tick all')),
      () => editor.press('Move Wrist earlier'),
      () => editor.press('Undo'),
      () => editor.choose('Wrist blend type', 'Additive'),
      () => editor.confirm('Remove Base', 'Remove'),
    ]) {
      await act();
      const before = picture;
      picture = await frames(page);
      assert.ok(changed(before, picture) > 5, String(act));
    }
    const drawn = await page.locator('.picture canvas + canvas').evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
      const pixels = canvas.getContext('2d')?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
      const last = Math.floor(pixels.length / 4) - [...pixels].reverse().findIndex((value) => value > 0) / 4;
      return { x: Math.floor(last % canvas.width), y: Math.floor(last / canvas.width) };
    });
    await page.locator('#view').click({ position: drawn });
    assert.match(await page.getByRole('treeitem', { selected: true }).innerText(), /^arm_(base|column)/);
    await screenshot(page, 'arm');

    await editor.press('Projects and demos');
    await page.getByRole('button', { name: /^Character/ }).click();
    await editor.press('Fire jump');
    await editor.press('Play');
    for (const count of [4, 1, 1]) {
      const topRow = (await frames(page, count)).slice(0, 4 * 64);
      assert.equal(changed(topRow, Array(topRow.length).fill(topRow[0])), 0);
    }
    assert.equal(await editor.playing('Base'), 'Jump');
  }));

test('states: reasons, groups, a blend plot, problems in place, events, undo, the take and a link', () =>
  visit('#character', NO_PICTURE, async (page) => {
    const editor = await new Editor(page).settle();
    assert.match(await page.getByRole('region', { name: 'Picture' }).innerText(), /WebGL 2/);
    const original = await editor.graph();
    await frames(page, 2);
    assert.match(
      await editor.role('region', 'Now').innerText(),
      /Move → Jump\s+it needs jump == true, and jump is false/,
    );

    await page.getByRole('button', { name: /^Move → Jump/ }).click();
    await editor.choose('Condition 1 parameter', 'speed');
    await editor.choose('Condition 1 test', '<');
    assert.match(await editor.control('Why').innerText(), /speed < 0, and speed is 0/);
    await editor.control('speed').fill('-0.5');
    await frames(page, 2);
    assert.match((await editor.state('Jump').locator('.state').getAttribute('class')) ?? '', /active/);
    await editor.type('speed, as a number', '0');

    await editor.state('Move').click();
    await editor.choose('Blend type', '2D, by position');
    await editor.dragBetween(page.locator('.plot'), page.locator('.plot rect').nth(1));
    near([+(await editor.control('speed').inputValue()), +(await editor.control('y').inputValue())], [0, 1], 0.02);
    await editor.type('Child 2 y', '0');
    assert.match(await editor.problems(), /character\.graph\.json:\d+:\d+: error: /);
    assert.equal(await editor.state('Move').locator('.error').count(), 1);
    assert.equal(await page.locator('.inspector .problem.error').count(), 1);
    await page.keyboard.press('Control+z');

    await editor.state('Jump').click();
    await editor.type('State name', 'Leap');
    await editor.press('Put in a new group');
    await frames(page, 2);
    await editor.dragBetween(editor.state('Group'), editor.state('END'));
    await editor.press('Open');
    await editor.state('Leap').waitFor();

    await editor.tab('Clips');
    await editor.control('Search 16 clips').fill('wav');
    await editor.role('option', 'Wave').click();
    await editor.type('Time in the clip, as a number', '0.5');
    await editor.press('Add an event here');
    await editor.type('End of event 1', '0.75');
    assert.match(await editor.problems(), /No problems/);
    const edited = await editor.graph();
    assert.deepEqual(edited.events, { Wave: [{ name: 'event', time: 0.5, endTime: 0.75 }] });
    const group = edited.layers[0].states[1];
    assert.deepEqual([group.states, typeof group.posX], [[{ name: 'Leap', loop: false, clip: 'Jump' }], 'number']);

    await editor.press('Play the take');
    await editor.role('button', 'Stop the take').waitFor();
    await frames(page, 35);
    assert.equal(await editor.playing('Aim'), 'Aim');
    await editor.press('Stop the take');
    await editor.press('Projects and demos');
    await page.getByRole('button', { name: /^Character/ }).click();
    await editor.press('Share');
    const link = await editor.control('Link').inputValue();
    await page.keyboard.press('Escape');
    assert.deepEqual(await editor.graph(), edited);

    while (await editor.role('button', 'Undo').isEnabled()) await editor.press('Undo');
    assert.deepEqual(await editor.graph(), original);
    await editor.press('Redo');
    assert.equal((await editor.graph()).layers[0].transitions[1].conditions[0].parameterName, 'speed');
    await page.goto(link.slice(0, -40));
    await page.getByText('cut short or damaged').waitFor();
    await page.goto(link);
    await page.locator('.notice').waitFor({ state: 'hidden' });
    assert.deepEqual(await editor.graph(), edited);
  }));

test('by keyboard alone, at the width of a phone', () =>
  visit('#character', { viewport: { width: 360, height: 700 }, picture: false }, async (page) => {
    const editor = await new Editor(page).settle();
    /** Tabs to a control, and presses keys there. @type {(name: string, ...keys: string[]) => Promise<void>} */
    const at = async (name, ...keys) => {
      const focused = () =>
        page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent);
      for (let tabs = 0; (await focused()) !== name; tabs++) {
        assert.ok(tabs < 120, `Tab never reaches ${name}`);
        await page.keyboard.press('Tab');
      }
      for (const key of keys) await page.keyboard.press(key);
    };
    await at('aim', 'Space');
    await frames(page, 4);
    assert.equal(await editor.playing('Aim'), 'Aim');
    await at('Move Face earlier', 'Enter', 'Enter');
    assert.equal(await editor.control('Name of layer 2').inputValue(), 'Face');
    await at('Move Face later', 'Enter', 'Enter');
    await at('Add a layer', 'Enter');
    await at('Add a state', 'Space', ...'talk', 'Enter');
    await frames(page, 2);
    await at('Talk', 'Enter', 'ArrowDown');
    await at('States', 'ArrowRight');
    await at('Tick none', 'Enter');
    await at('Mask of Layer 5', 'Home', 'ArrowDown', 'ArrowDown', 'Space');
    const { mask, states } = (await editor.graph()).layers[4];
    assert.deepEqual([mask, states[0].name, typeof states[0].posY], [{ Spine: { children: true } }, 'Talk', 'number']);

    await at('Layer', 'ArrowDown', 'ArrowUp', 'Enter');
    await at('Search nodes and morph targets', ...'smile');
    await at('Mask of Face', 'Home', 'Space');
    const { targets } = (await editor.graph()).layers[3].mask.Face;
    assert.ok(targets.includes('blink') && !targets.includes('smile'));

    for (const tab of ['Layers', 'States', 'Mask', 'Clips', 'Morphs', 'Take', 'Text']) {
      await editor.tab(tab);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, tab);
    }
    const [picture, notice] = await Promise.all(
      ['.picture', '.notice'].map((each) => page.locator(each).boundingBox()),
    );
    assert.ok(picture && notice && notice.y >= picture.y + picture.height);
  }));
