// Works the editor as a user does: by the names of its controls.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { frames } from './browser.js';

/** @import {Page} from 'playwright-core' */

export const DESKTOP = { viewport: { width: 1280, height: 800 } };

export class Editor {
  constructor(/** @type {Page} */ page) {
    this.page = page;
  }

  control = (/** @type {string} */ label) => this.page.getByLabel(label, { exact: true });
  /** @type {(role: Parameters<Page['getByRole']>[0], name: string) => import('playwright-core').Locator} */
  role = (role, name) => this.page.getByRole(role, { name, exact: true });
  press = (/** @type {string} */ name) => this.role('button', name).click();
  tab = (/** @type {string} */ name) => this.role('tab', name).click();
  /** A node of the canvas. */
  state = (/** @type {string} */ name) => this.page.locator('.canvas').getByRole('group', { name, exact: true });
  /** The state that a layer is in. */
  playing = (/** @type {string} */ layer) => this.control(`${layer} state`).innerText();
  notice = () => this.page.locator('.notice').innerText();
  problems = async () => (await this.page.locator('.problems').textContent()) ?? '';

  /** @param {string} label @param {string} text */
  async type(label, text) {
    await this.control(label).fill(text);
    await this.control(label).press('Enter');
  }

  /** Picks from a menu. @param {string} label @param {string} option */
  async choose(label, option) {
    await this.control(label).click();
    await this.page.locator('.menu').getByRole('option', { name: option, exact: true }).click();
  }

  /** Presses a button that asks first, and gives the question. @param {string} name @param {string} answer */
  async confirm(name, answer) {
    await this.press(name);
    return this.answer(answer);
  }

  /** Answers the question that is asked, and gives it. @param {string} answer */
  async answer(answer) {
    const button = this.page.getByRole('dialog').getByRole('button', { name: answer, exact: true });
    const question = await this.page
      .getByRole('dialog')
      .filter({ has: this.role('button', answer) })
      .innerText();
    await button.click();
    return question;
  }

  /** Waits until it has loaded and saved all that it was asked to. */
  async settle() {
    await this.page.locator('.problems').waitFor({ state: 'attached' });
    await this.page.locator('.busy').waitFor({ state: 'hidden' });
    await this.page.getByText('Saved in this browser').waitFor({ state: 'attached' });
    return this;
  }

  async reload() {
    await this.settle();
    await this.page.reload();
    await this.settle();
  }

  /** Does something that ends in a notice, answering the question on the way, and gives the notice. */
  async #noticed(/** @type {() => Promise<unknown>} */ act, /** @type {string | undefined} */ answer) {
    if (await this.role('button', 'Dismiss').count()) await this.press('Dismiss');
    await act();
    if (answer) await this.press(answer);
    await this.page.locator('.notice').waitFor();
    await this.settle();
    return this.notice();
  }

  /** @param {Record<string, Uint8Array | string>} files @param {string} [answer] */
  async drop(files, answer) {
    const encoded = Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes).toString('base64')]);
    const dataTransfer = await this.page.evaluateHandle((list) => {
      const transfer = new DataTransfer();
      for (const [name, text] of list)
        transfer.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], name));
      return transfer;
    }, encoded);
    return this.#noticed(() => this.page.dispatchEvent('#view', 'drop', { dataTransfer }), answer);
  }

  /** Drags files or folders from the disk onto the page. @param {string[]} files @param {string} [answer] */
  async drag(files, answer) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    return this.#noticed(async () => {
      for (const type of /** @type {const} */ (['dragEnter', 'dragOver', 'drop']))
        await session.send('Input.dispatchDragEvent', { type, x: 150, y: 200, data });
    }, answer);
  }

  /** @param {string} kind */
  async download(kind) {
    const arriving = this.page.waitForEvent('download');
    await this.press('Download');
    await this.page.locator('dialog .choice').getByText(kind, { exact: true }).click();
    return readFileSync(await (await arriving).path());
  }

  async graph() {
    return JSON.parse((await this.download('Graph')).toString());
  }

  /** Every node's matrix, after a restart and some tenths of a second. @returns {Promise<number[]>} */
  async poseAfter(/** @type {number} */ tenths) {
    await frames(this.page);
    await this.press('Restart');
    await frames(this.page, tenths);
    return this.page.evaluate("import('./editor/main.js').then(({ player }) => [...player.animator.pose.matrices()])");
  }

  /** Drags the mouse between the middles of two things. @param {...import('playwright-core').Locator} ends */
  async dragBetween(...ends) {
    const [from, to] = await Promise.all(ends.map(async (end) => (await end.boundingBox()) ?? assert.fail(`${end}`)));
    await this.page.mouse.move(from.x + from.width / 2, from.y + from.height / 2);
    await this.page.mouse.down();
    await this.page.mouse.move(to.x + to.width / 2, to.y + to.height / 2, { steps: 3 });
    await this.page.mouse.up();
  }
}
