import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { launch, screenshot } from './browser.js';
import { dracoFile, meshoptFile } from './compressed-files.js';

const { visit, close } = await launch();
after(close);

/** @type {(before: () => void, message: RegExp, picture: string) => Promise<void>} */
const fails = (before, message, picture) =>
  visit('three/', { before }, async (page) => {
    assert.match(await page.locator('.error[role=alert]').innerText(), message);
    assert.ok(await page.locator('form').isHidden());
    await screenshot(page, picture);
  });

test('without WebGL 2 the three.js example says so', () =>
  fails(() => void (HTMLCanvasElement.prototype.getContext = () => null), /no WebGL 2/, 'three-no-webgl'));

test('without its model the three.js example says so', () => {
  const loseModel = () => {
    const real = fetch;
    window.fetch = async (url) => (`${url}`.endsWith('.glb') ? new Response('', { status: 404 }) : real(url));
  };
  return fails(loseModel, /character\.glb could not be fetched \(404\)/, 'three-no-model');
});

test("the site's copy of the package fetches each decoder when a file needs it", () =>
  visit('three/', {}, async (page) => {
    const fetched = () =>
      page.evaluate(() => {
        const names = performance.getEntriesByType('resource').map(({ name }) => name);
        return ['meshopt', 'draco'].filter((decoder) => names.some((name) => name.includes(`${decoder}_decoder`)));
      });
    const countVertices = (/** @type {Uint8Array} */ glb) =>
      page.evaluate(async (bytes) => {
        const { loadModel } = await import('sinew');
        return (await loadModel(new Uint8Array(bytes))).parts[0].vertexCount;
      }, Array.from(glb));
    assert.deepEqual(await fetched(), []);
    assert.deepEqual([await countVertices(meshoptFile().glb()), await fetched()], [3, ['meshopt']]);
    assert.deepEqual([await countVertices(dracoFile().glb()), await fetched()], [3, ['meshopt', 'draco']]);
  }));
