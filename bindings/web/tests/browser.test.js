import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { changed, frames, launch, screenshot } from './browser.js';
import { near } from './support.js';

/** @import {Page} from 'playwright-core' */

const { visit, close } = await launch();
after(close);

/** @type {(page: Page, label: string) => import('playwright-core').Locator} */
const control = (page, label) => page.getByLabel(label, { exact: true });
const pixelsOfModel = (/** @type {number[]} */ picture) => changed(picture, Array(picture.length).fill(50));

test('the renderer leaves the objects that JavaScript has bound as they were', () =>
  visit('', { picture: false }, async (page) => {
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

test('the parts that a take hides are not drawn', () =>
  visit('', { picture: false }, async (page) => {
    const { covered, listed, refusal } = await page.evaluate(async () => {
      const { createRenderer, loadTake } = await import('sinew/studio');
      const canvas = new OffscreenCanvas(32, 32);
      const gl = /** @type {WebGL2RenderingContext} */ (canvas.getContext('webgl2'));
      const renderer = await createRenderer(canvas);
      const open = (/** @type {string[]} */ hidden) =>
        loadTake(new TextEncoder().encode(JSON.stringify({ model: 'character.glb', duration: 1, hidden })), {
          files: (path) => `examples/${path}`,
        });
      const whole = await open([]);
      const { nodes, parts, restPose: pose } = whole.models[0];
      const names = (/** @type {number} */ count) => parts.slice(0, count).map((part) => nodes[part.node].name);
      const takes = [whole, await open(names(1)), await open([...new Set(names(parts.length))])];
      const orbit = renderer.frame(
        { target: [0, 0, 0], distance: 1, yaw: 0, pitch: 0.2, fieldOfView: 0.6 },
        pose.bounds(),
      );
      const covered = takes.map(({ characters }) => {
        renderer.draw({ orbit, characters, background: [0, 0, 0, 1] });
        const pixels = new Uint8Array(4 * 32 * 32);
        gl.readPixels(0, 0, 32, 32, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
        return pixels.filter((red, i) => i % 4 === 0 && red > 0).length;
      });
      const listed = takes.map(({ characters }) => (characters[0].hiddenParts ?? []).length / parts.length);
      try {
        renderer.draw({ orbit, characters: [{ pose, hiddenParts: [parts.length] }] });
      } catch (error) {
        return { covered, listed, refusal: `${error}` };
      }
      return { covered, listed, refusal: '' };
    });
    assert.ok(covered[0] > 30 && covered[1] < covered[0] && covered[2] === 0, `${covered}`);
    assert.ok(listed[0] === 0 && listed[1] > 0 && listed[2] === 1, `${listed}`);
    assert.match(refusal, /there is no part \d+/);
  }));

test('the core runs in a worker', () =>
  visit('', { picture: false }, async (page) => {
    const script = `const { Animator, loadModel } = await import('${new URL('.', page.url())}sinew/index.js');
      const animator = new Animator(await loadModel('${new URL('.', page.url())}examples/arm.glb'));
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
