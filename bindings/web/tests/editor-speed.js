// usage: editor-speed.js
//
// Prints the processor time of the page's main thread for each kind of action, with 900 nodes, 100 clips, 100 states and
// 300 transitions. It includes Playwright's search for the control, and leaves out drawing the picture.
import { frames, launch, screenshot } from './browser.js';
import { Editor } from './editor.js';

const times = (/** @type {number} */ count) => [...Array(count).keys()];

function largeModel() {
  const keys = Buffer.from(new Float32Array([0, 1, 0, 0, 0, 1, 0, 0, 0.1, 0.995]).buffer);
  const nodes = times(900).map((node) => {
    const children = [1, 2, 3].map((child) => 3 * node + child).filter((child) => child < 900);
    return {
      name: `joint_${node}`,
      translation: [0.1 * ((node % 3) - 1), 0.2, 0],
      ...(children.length && { children }),
    };
  });
  const animations = times(100).map((clip) => ({
    name: `clip_${clip}`,
    samplers: [{ input: 0, output: 1 }],
    channels: times(100).map((node) => ({ sampler: 0, target: { node: 9 * node + (clip % 9), path: 'rotation' } })),
  }));
  return JSON.stringify({
    asset: { version: '2.0' },
    nodes,
    animations,
    buffers: [{ uri: `data:application/octet-stream;base64,${keys.toString('base64')}`, byteLength: 40 }],
    bufferViews: [{ buffer: 0, byteLength: 40 }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 2, type: 'SCALAR', min: [0], max: [1] },
      { bufferView: 0, byteOffset: 8, componentType: 5126, count: 2, type: 'VEC4' },
    ],
  });
}

function largeGraph() {
  const transitions = times(300).map((index) => ({
    from: `clip_${index % 100}`,
    to: `clip_${((index % 100) + [1, 7, 10][Math.floor(index / 100)]) % 100}`,
    time: 0.2,
    conditions: [{ parameterName: 'go', predicate: 'EQUAL_TO', value: index + 1 }],
  }));
  const states = times(100).map((state) => ({ name: `clip_${state}` }));
  return JSON.stringify({ parameters: { go: { type: 'INTEGER' } }, layers: [{ name: 'Base', states, transitions }] });
}

const { visit, close } = await launch();
await visit('#arm', { viewport: { width: 1440, height: 900 }, picture: false }, async (page) => {
  const editor = await new Editor(page).settle();
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const spent = async () => {
    await page.waitForTimeout(300);
    const { metrics } = await session.send('Performance.getMetrics');
    return 1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? NaN);
  };
  /** @type {(name: string, count: number, act: (turn: number) => Promise<unknown>) => Promise<void>} */
  const measure = async (name, count, act) => {
    const before = await spent();
    for (const turn of times(count)) await act(turn);
    console.log(`${name.padEnd(28)}${(((await spent()) - before) / count).toFixed(1).padStart(8)} ms`);
  };
  /** Keys go to what has the focus, so no search is timed. */
  const key = (/** @type {string} */ name) => () => page.keyboard.press(name);
  const play = () => page.evaluate('runFrames(1).length');

  await measure('open', 1, () => editor.drop({ 'large.gltf': largeModel(), 'graph.json': largeGraph() }));
  await frames(page, 3);
  await measure('a frame', 30, play);
  await editor.control('Base weight').focus();
  await measure("change a layer's weight", 20, key('ArrowLeft'));
  await editor.control('go').focus();
  await measure('set a parameter', 20, key('ArrowRight'));
  await editor.control('Find').focus();
  await measure('open a menu of states', 1, key('Enter'));
  await measure('search the menu', 6, (turn) => page.keyboard.type('clip_5'[turn]));
  await measure('go to a state', 1, key('Enter'));
  await editor.state('clip_5').focus();
  await measure('move a state', 20, key('ArrowDown'));
  await screenshot(page, 'large-states');
  await editor.control('Speed').focus();
  await measure('edit a state', 20, key('ArrowUp'));
  await measure('undo and redo', 10, (turn) => page.keyboard.press(turn % 2 ? 'Control+y' : 'Control+z'));
  await editor.role('tab', 'States').focus();
  await measure('open the mask', 1, key('ArrowRight'));
  await editor.control('Mask of Base').first().focus();
  await measure('walk the mask', 20, key('ArrowDown'));
  await measure('tick a branch', 20, key('Space'));
  await editor.control('Search nodes and morph targets').focus();
  await measure('search the mask', 8, (turn) => page.keyboard.type('joint_12'[turn]));
  await editor.role('tab', 'Mask').focus();
  await measure('open the clips', 1, key('ArrowRight'));
  await page.keyboard.press('ArrowLeft');
  await measure('open the states', 1, key('ArrowLeft'));
  await editor.control('Speed').focus();
  await measure('fill the history', 400, key('ArrowUp'));
  await editor.settle();
  await measure('reload with that history', 1, () => editor.reload());
}).finally(close);
