import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { changed, frames, launch, screenshot } from './browser.js';
import { cardFbx, redPng, walkBvh } from './motion-files.js';
import { example, near, splitModel } from './support.js';

/** @import {Page} from 'playwright-core' */

const { visit, close } = await launch();
after(close);

/** @type {(page: Page, label: string) => import('playwright-core').Locator} */
const control = (page, label) => page.getByLabel(label, { exact: true });
/** @type {(page: Page, label: string) => Promise<string>} */
const valueOf = (page, label) => control(page, label).inputValue();
/** @type {(page: Page, name: string) => Promise<void>} */
const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
/** @type {(page: Page) => Promise<string>} */
const hint = (page) => page.locator('#hint').innerText();
/** @type {(page: Page, text: string | RegExp) => Promise<void>} */
const alerted = (page, text) => page.getByRole('alert').filter({ hasText: text }).waitFor();
const pixelsOfModel = (/** @type {number[]} */ picture) => changed(picture, Array(picture.length).fill(50));
const pixelsOfBones = (/** @type {number[]} */ picture) =>
  picture.filter((red, i) => i % 4 === 0 && red > picture[i + 2] + 30).length;

/** @type {(page: Page, files: Record<string, Buffer | string>) => Promise<void>} */
async function drop(page, files) {
  const encoded = Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes).toString('base64')]);
  const dataTransfer = await page.evaluateHandle((list) => {
    const transfer = new DataTransfer();
    for (const [name, text] of list)
      transfer.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], name));
    return transfer;
  }, encoded);
  await page.dispatchEvent('#view', 'drop', { dataTransfer });
}

test("the arm: a click fades the wrist layer, and each of the layer's controls changes the picture", () =>
  visit('', {}, async (page) => {
    assert.ok(pixelsOfModel(await frames(page)) > 100);
    await page.locator('#view').click();
    await frames(page, 2);
    assert.match(await hint(page), /Wrist layer weight: 0\.40/);
    await frames(page, 4);
    assert.equal(await valueOf(page, 'Wrist weight'), '1');
    await screenshot(page, 'arm');

    await control(page, 'Base state').selectOption('pick');
    await frames(page, 8);
    await press(page, 'Pause');
    let picture = await frames(page);
    assert.equal(changed(picture, await frames(page)), 0);
    for (const act of [
      () => control(page, 'Wrist mask').uncheck(),
      () => control(page, 'Wrist blend type').selectOption('Additive'),
      () => control(page, 'Wrist mask root').selectOption('arm_forearm'),
      () => control(page, 'Base weight').fill('0'),
      () => press(page, 'Skeleton'),
    ]) {
      await act();
      const before = picture;
      picture = await frames(page);
      assert.ok(changed(before, picture) > 5, String(act));
    }
    assert.ok(await control(page, 'Wrist mask').isChecked());
  }));

test('the character by keyboard alone: parameters, states, morph sliders and the camera', () =>
  visit('#character', {}, async (page) => {
    /** @type {(label: string, ...keys: string[]) => Promise<void>} */
    const type = async (label, ...keys) => {
      for (let tabs = 0; (await page.evaluate(() => document.activeElement?.ariaLabel)) !== label; tabs++) {
        assert.ok(tabs < 80, `Tab never reaches ${label}`);
        await page.keyboard.press('Tab');
      }
      for (const key of keys) await page.keyboard.press(key);
    };
    const front = await frames(page);
    await type('The animated model', ...Array(8).fill('ArrowLeft'), '+', 'Enter');
    assert.ok(changed(front, await frames(page)) > 50);
    assert.equal(await valueOf(page, 'Base state'), 'Jump');
    await type('speed', 'End');
    await type('aim', 'Space');
    await type('Trigger shoot', 'Enter');
    await frames(page);
    const states = await Promise.all(['speed', 'Aim state', 'Recoil state'].map((label) => valueOf(page, label)));
    assert.deepEqual(states, ['2', 'Aim', 'Shoot']);
    await type('Morph aa', 'End');
    await frames(page, 2);
    assert.equal(await valueOf(page, 'Morph aa'), '1');
    await type('Release the sliders', 'Enter');
    await frames(page);
    assert.equal(await valueOf(page, 'Morph aa'), '0');
  }));

test('on a phone, a tap cycles the morph clips and nothing is wider than the screen', () =>
  visit('', { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true }, async (page) => {
    await page.getByRole('button', { name: 'Morph targets' }).tap();
    await control(page, 'Morph arm_8').waitFor();
    const played = [];
    for (let tap = 0; tap < 4; tap++) {
      await frames(page, 2);
      played.push(await valueOf(page, 'Base state'));
      await page.locator('#view').tap();
    }
    assert.deepEqual(played, ['TheWave', 'Pulse', 'Individuals', 'TheWave']);
    const right = await page
      .locator('body *')
      .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().right));
    assert.ok(Math.max(...right) <= 360);
    await screenshot(page, 'phone');
  }));

test("a take's script plays until a control is touched", () =>
  visit('', { viewport: { width: 400, height: 400 } }, async (page) => {
    await press(page, 'Play the take');
    await page.locator('#script[aria-pressed=true]').waitFor();
    await frames(page, 25);
    assert.equal(await valueOf(page, 'Wrist weight'), '1');
    await control(page, 'Wrist weight').fill('0.5');
    await frames(page, 35);
    assert.equal(await valueOf(page, 'Wrist weight'), '0.5');
  }));

test('dropped files play, errors show and leave the page working, and names stay text', () =>
  visit('', {}, async (page) => {
    const [model, graph] = ['character.glb', 'character.graph.json'].map((name) => readFileSync(example(name)));
    await drop(page, { 'cut.glb': model.subarray(0, 500) });
    await alerted(page, 'cut.glb was not loaded');
    await drop(page, { 'fox.json': graph });
    await alerted(page, /fox\.json:\d+:\d+: .*Spine/);
    assert.ok(pixelsOfModel(await frames(page)) > 100);
    assert.equal(await valueOf(page, 'Wrist state'), 'Inspect');
    await screenshot(page, 'error');

    await drop(page, { 'fox.glb': model });
    await control(page, 'Morph blink').waitFor();
    assert.ok(await page.getByRole('alert').isHidden());
    await press(page, 'Add a layer');
    await frames(page);
    await control(page, 'Layer 2 state').selectOption('Wave');
    await page.locator('#files').setInputFiles(example('character.graph.json'));
    await control(page, 'Recoil weight').waitFor();
    assert.equal(await control(page, 'speed').getAttribute('max'), '2');

    const name = '<img src=x id=markup>';
    const { gltf, bin } = splitModel('data/a.bin', name);
    await drop(page, { [`${name}.gltf`]: gltf });
    await alerted(page, /<img src=x id=markup>\.gltf.*a\.bin/s);
    await drop(page, { 'a.gltf': gltf, 'a.bin': bin });
    await page.getByRole('alert').waitFor({ state: 'hidden' });
    await frames(page);
    assert.ok((await hint(page)).includes(name));
    assert.equal(await valueOf(page, 'Base state'), name);
    assert.equal(await page.locator('#markup').count(), 0);
  }));

test("a dropped graph's sliders reach its values, and its masks are named by their top node", () =>
  visit('', {}, async (page) => {
    const nodes = [{ name: 'Hand' }, { name: 'Arm', children: [0] }, { name: 'Body', children: [1] }];
    const gltf = JSON.stringify({ asset: { version: '2.0' }, nodes });
    const graph = `{ // not plain JSON
      "parameters": [{"name": "x", "type": "FLOAT"}, {"name": "y", "type": "FLOAT"}, {"name": "z", "type": "INTEGER"}],
      "layers": [{"name": "A", "mask": {"Arm": {"children": true}},
        "states": [{"name": "S"}, {"name": "T", "blendTree": {"type": "1D", "parameter": "x", "children": [
          {"name": "a", "point": 0},
          {"name": "b", "point": 300, "type": "1D", "parameter": "y", "children": [
            {"name": "c", "point": -7.5}, {"name": "d", "point": 2}]}]}}],
        "transitions": [{"from": "S", "to": "T", "conditions": [
          {"parameterName": "z", "predicate": "GREATER_THAN", "value": 20}]}]}]}`;
    await drop(page, { 'cut.gltf': gltf.slice(0, 20), 'graph.json': graph });
    await alerted(page, 'cut.gltf was not loaded');
    await drop(page, { 'body.gltf': gltf, 'graph.json': graph });
    const ends = ['x', 'y', 'z'].flatMap((name) => ['min', 'max'].map((end) => control(page, name).getAttribute(end)));
    assert.deepEqual((await Promise.all(ends)).map(Number), [0, 300, -8, 2, 0, 40]);
    const roots = await control(page, 'A mask root').locator('option').allTextContents();
    assert.deepEqual(roots, ['Arm (as set)', 'Body', 'Arm', 'Hand']);
  }));

test('dropped BVH and FBX files play, and only they fetch the module that reads them', () =>
  visit('', {}, async (page) => {
    const fetches = () =>
      page.evaluate(() => performance.getEntriesByType('resource').filter(({ name }) => name.includes('tools')).length);
    assert.equal(await fetches(), 0);
    await drop(page, { 'walk.bvh': walkBvh });
    await control(page, 'Base state').filter({ hasText: 'walk' }).waitFor();
    assert.ok(pixelsOfBones(await frames(page, 4)) > 5);
    await screenshot(page, 'bones');

    await drop(page, { 'card.fbx': cardFbx(), 'red.png': redPng });
    await control(page, 'Base state').filter({ hasText: 'mixamo.com' }).waitFor();
    const card = await frames(page, 4);
    await screenshot(page, 'fbx');
    assert.ok(card.filter((red, i) => i % 4 === 0 && red > card[i + 1] + 80).length > 50);
    assert.equal(await fetches(), 2); // its JavaScript and its .wasm file
    await drop(page, { 'cut.bvh': walkBvh.slice(0, 99) });
    await alerted(page, /cut\.bvh was not loaded/);
  }));

test('the camera goes along with a clip that travels', () =>
  visit('', {}, async (page) => {
    const far = walkBvh.replace('Time: 0.5', 'Time: 5').replace(/^([12]00) 100/gm, '$10 100');
    await drop(page, { 'far.bvh': far });
    await control(page, 'Base state').filter({ hasText: 'far' }).waitFor();
    for (const count of [2, 40, 40]) assert.ok(pixelsOfBones(await frames(page, count)) > 5);
  }));

test('the renderer leaves the objects that JavaScript has bound as they were', () =>
  visit('', {}, async (page) => {
    const { lost, error, names, covered } = await page.evaluate(async () => {
      const { createRenderer, loadModel } = await import('sinew/studio');
      const canvas = new OffscreenCanvas(32, 32);
      const gl = /** @type {WebGL2RenderingContext} */ (canvas.getContext('webgl2'));
      /** @type {Record<string, () => boolean>} */
      const kept = {};
      const keep = (/** @type {string} */ what, /** @type {() => unknown} */ get) => {
        const before = get();
        kept[what] = () => !!before && get() === before;
      };
      const program = gl.createProgram();
      for (const stage of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
        const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
        gl.shaderSource(shader, 'void main() {}');
        gl.compileShader(shader);
        gl.attachShader(program, shader);
      }
      gl.linkProgram(program);
      gl.useProgram(program);
      gl.bindVertexArray(gl.createVertexArray());
      gl.bindRenderbuffer(gl.RENDERBUFFER, gl.createRenderbuffer());
      for (const target of [gl.DRAW_FRAMEBUFFER, gl.READ_FRAMEBUFFER])
        gl.bindFramebuffer(target, gl.createFramebuffer());
      // An engine may name its objects, even with numbers that Emscripten has given out.
      const named = ['mine', 1, 2, 3].map((name) => Object.assign(gl.createBuffer(), { name }));
      for (const [unit, buffer] of named.entries()) {
        gl.bindBufferBase(gl.UNIFORM_BUFFER, unit, buffer);
        keep(`block ${unit}`, () => gl.getIndexedParameter(gl.UNIFORM_BUFFER_BINDING, unit));
        gl.activeTexture(gl.TEXTURE0 + unit);
        for (const target of [gl.TEXTURE_2D, gl.TEXTURE_2D_ARRAY]) gl.bindTexture(target, gl.createTexture());
        gl.bindSampler(unit, gl.createSampler());
        for (const name of [gl.TEXTURE_BINDING_2D, gl.TEXTURE_BINDING_2D_ARRAY, gl.SAMPLER_BINDING])
          keep(`unit ${unit} ${name}`, () => (gl.activeTexture(gl.TEXTURE0 + unit), gl.getParameter(name)));
      }
      for (const target of [gl.ARRAY_BUFFER, gl.PIXEL_PACK_BUFFER, gl.PIXEL_UNPACK_BUFFER])
        gl.bindBuffer(target, gl.createBuffer());
      for (const name of Object.keys(WebGL2RenderingContext.prototype)) {
        if (
          /^(CURRENT_PROGRAM|(VERTEX_ARRAY|RENDERBUFFER|(DRAW|READ)_FRAMEBUFFER|(ARRAY|PIXEL_\w+|UNIFORM)_BUFFER)_BINDING)$/.test(
            name,
          )
        )
          keep(name, () => gl.getParameter(Reflect.get(gl, name)));
      }
      gl.viewport(1, 2, 3, 4);
      keep('viewport', () => `${gl.getParameter(gl.VIEWPORT)}`);

      const [renderer, { restPose: pose }] = await Promise.all([
        createRenderer(canvas),
        loadModel('examples/character.glb'),
      ]);
      const orbit = renderer.frame(
        { target: [0, 0, 0], distance: 1, yaw: 0, pitch: 0.2, fieldOfView: 0.6 },
        pose.bounds(),
      );
      for (const floor of [false, true]) renderer.draw({ orbit, characters: [{ pose }], floor });
      const lost = Object.keys(kept).filter((what) => !kept[what]());
      const pixels = new Uint8Array(4 * 32 * 32);
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
      gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
      gl.readPixels(0, 0, 32, 32, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      const names = [...named, program].map((object) => Reflect.get(object, 'name'));
      return { lost, error: gl.getError(), names, covered: pixels.filter((red, i) => i % 4 === 0 && red > 60).length };
    });
    assert.deepEqual({ lost, error, names }, { lost: [], error: 0, names: ['mine', 1, 2, 3, undefined] });
    assert.ok(covered > 30);
  }));

test('the core runs in a worker', () =>
  visit('', {}, async (page) => {
    const script = `const { Animator, loadModel } = await import('${page.url()}sinew/index.js');
      const animator = new Animator(await loadModel('${page.url()}examples/arm.glb'));
      animator.baseLayer.playAnim('pick');
      animator.update(0.25);
      postMessage(animator.baseLayer.activeStateCurrentTime);`;
    const time = await page.evaluate((text) => {
      const worker = new Worker(URL.createObjectURL(new Blob([text], { type: 'text/javascript' })), { type: 'module' });
      return new Promise(
        (resolve) => (worker.onmessage = worker.onerror = (/** @type {any} */ event) => resolve(event.data)),
      );
    }, script);
    near(time, 0.25);
  }));

test('without WebGL 2 the page says so', () =>
  visit('', { before: () => void (HTMLCanvasElement.prototype.getContext = () => null) }, (page) =>
    alerted(page, /WebGL 2/),
  ));

test("three.js draws a SkinnedMesh whose vertices are sinew's, morphs included", () =>
  visit('three/', { viewport: { width: 640, height: 480 } }, async (page) => {
    const walking = await frames(page);
    for (const label of ['Aim', 'Smile']) await control(page, label).check();
    await control(page, 'Speed').fill('2');
    assert.ok(pixelsOfModel(walking) > 100 && changed(walking, await frames(page, 6)) > 20);
    await screenshot(page, 'three');
    const { theirs, ours, smile } = await page.evaluate(async (main) => {
      const { gltf, animator } = await import(main);
      const { Vector3 } = await import('three');
      const { Animator, loadModel } = await import('sinew');
      // The example loads no meshes into sinew, so a twin that has them takes its state.
      const graph = await (await fetch('../examples/character.graph.json')).text();
      const twin = new Animator(await loadModel('../examples/character.glb'), { graph });
      twin.restore(animator.save());
      /** @type {any[]} */
      const meshes = [];
      gltf.scene.traverse((/** @type {any} */ object) => object.isSkinnedMesh && meshes.push(object));
      const partOf = (/** @type {any} */ mesh) => {
        const { nodes, primitives } = {
          ...gltf.parser.associations.get(mesh.parent),
          ...gltf.parser.associations.get(mesh),
        };
        return twin.model.parts.findIndex(({ node, primitive }) => node === nodes && primitive === primitives);
      };
      const vertex = (/** @type {any} */ mesh, /** @type {number} */ i) =>
        mesh.localToWorld(mesh.getVertexPosition(i, new Vector3())).toArray();
      const face = meshes.find((mesh) => mesh.morphTargetDictionary);
      return {
        theirs: meshes.flatMap((mesh) =>
          Array.from({ length: mesh.geometry.attributes.position.count }, (_, i) => vertex(mesh, i)).flat(),
        ),
        ours: meshes.flatMap((mesh) => [...twin.pose.deform(partOf(mesh)).positions]),
        smile: face.morphTargetInfluences[face.morphTargetDictionary.smile],
      };
    }, new URL('main.js', page.url()).href);
    assert.ok(smile > 0.3 && ours.length > 1000);
    near(theirs, ours);
  }));
