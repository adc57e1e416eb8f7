// Opens the built site in the Chromium on PATH, or the one that $CHROMIUM names.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { serve } from '../tools/server.js';

/** @import {Page, BrowserContextOptions} from 'playwright-core' */

function findChromium() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  // The headless shell has no windows to draw, so it is much quicker.
  const paths = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
    folders.map((dir) => join(dir, name)),
  );
  return process.env.CHROMIUM ?? paths.find(existsSync) ?? assert.fail('install chromium, or set CHROMIUM to its path');
}

/** Frames run only when a test asks for them, so no result depends on the speed of a software renderer. */
function holdFrames(/** @type {boolean} */ picture) {
  if (!picture) HTMLCanvasElement.prototype.getContext = () => null;
  /** @type {FrameRequestCallback[]} */
  const waiting = [];
  let now = 0;
  // Drawing in software is slow, so only the last frame of a run reaches the driver.
  let hidden = false;
  const gl = /** @type {any} */ (WebGL2RenderingContext.prototype);
  for (const name of ['drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced']) {
    const draw = gl[name];
    gl[name] = function (/** @type {unknown[]} */ ...values) {
      if (!hidden) draw.apply(this, values);
    };
  }
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  Object.assign(window, {
    framesWaiting: () => waiting.length,
    runFrames(/** @type {number} */ count) {
      for (; count > 0; count--, now += 100) {
        hidden = count > 1;
        waiting.splice(0).forEach((callback) => callback(now));
      }
      // The picture can be read only in the task that drew it.
      const small = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(64, 64).getContext('2d'));
      small.drawImage(document.querySelectorAll('canvas')[0], 0, 0, 64, 64);
      return [...small.getImageData(0, 0, 64, 64).data];
    },
  });
}

/** Runs frames of a tenth of a second, and gives the last as 64 by 64 RGBA. @type {(page: Page, count?: number) => Promise<number[]>} */
export const frames = (page, count = 1) => page.evaluate(`runFrames(${count})`);

/** How many pixels clearly differ. @type {(a: number[], b: number[]) => number} */
export const changed = (a, b) => a.filter((value, i) => i % 4 === 0 && Math.abs(value - b[i]) > 24).length;

/** Keeps a picture for a person to look at, if $SCREENSHOTS names a folder. @type {(page: Page, name: string) => Promise<void>} */
export async function screenshot(page, name) {
  if (!process.env.SCREENSHOTS) return;
  mkdirSync(process.env.SCREENSHOTS, { recursive: true });
  await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

export async function launch() {
  const executablePath = findChromium();
  const args = [
    '--use-angle=swiftshader',
    '--enable-unsafe-swiftshader',
    '--disable-gpu-compositing', // only WebGL goes through the emulated GPU
    '--disable-quic',
    '--disable-background-networking',
  ];
  const browser = await chromium.launch({ executablePath, args, timeout: 120000 });
  const server = await serve(0);
  return {
    /**
     * Runs a test on a page, which must also log no error and ask no other host for anything.
     * @param {string} path
     * @param {BrowserContextOptions & {before?: () => void, picture?: boolean}} options `before` runs first, and stops the
     *   page starting. Without `picture` the page gets no WebGL, which saves compiling its shaders
     * @param {(page: Page) => Promise<void>} use
     */
    async visit(path, { before, picture = true, ...options }, use) {
      const page = await browser.newPage({ viewport: { width: 900, height: 560 }, ...options });
      /** @type {string[]} */
      const faults = [];
      page.setDefaultTimeout(90000);
      page.on('pageerror', (error) => faults.push(error.message));
      page.on(
        'console',
        (line) => (line.type() === 'error' || /GL_INVALID|WebGL:/.test(line.text())) && faults.push(line.text()),
      );
      await page.route(
        (url) => !url.href.replace(/^blob:/, '').startsWith(server.url),
        (route) => (faults.push(route.request().url()), route.abort()),
      );
      try {
        await page.context().addInitScript(before ?? holdFrames, picture);
        await page.goto(server.url + path);
        if (!before)
          await page.waitForFunction('framesWaiting() || document.querySelector(".error")', null, { polling: 50 });
        await use(page);
      } finally {
        await page.close();
        assert.deepEqual(faults, []);
      }
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
