// The built-in demos, which are the takes of examples/.
import type { Json } from '../document/graph.js';
import { read } from '../document/json.js';
import { liftScript, type Project, type TakeJson } from '../document/project.js';

const MORPHS = ['TheWave', 'Pulse', 'Individuals'];

/** The morph demo's take has only a script, so here is a graph that goes round the same clips. */
const MORPH_GRAPH: Json = {
  parameters: { next: { name: 'next', type: 'TRIGGER' } },
  layers: [
    {
      name: 'Base',
      states: MORPHS.map((name) => ({ name })),
      transitions: [
        { from: 'START', to: MORPHS[0] },
        ...MORPHS.map((from, index) => ({
          from,
          to: MORPHS[(index + 1) % MORPHS.length],
          time: 0.3,
          conditions: [{ parameterName: 'next', predicate: 'EQUAL_TO', value: true }],
        })),
      ],
    },
  ],
};

export const DEMOS = new Map([
  [
    'character',
    {
      title: 'Character',
      name: 'character',
      about: 'Four layers: a blend tree, a masked aim, an additive recoil and a face.',
    },
  ],
  ['arm', { title: 'Robot arm', name: 'arm', about: 'A second layer that moves only the wrist. Raise its weight.' }],
  [
    'morph',
    { title: 'Morph targets', name: 'shape', about: 'Clips that move no joint, and a trigger to go round them.' },
  ],
]);

async function fetchExample(name: string): Promise<Blob> {
  const response = await fetch(`examples/${name}`);
  if (!response.ok) throw new Error(`examples/${name}: the server answered ${response.status}`);
  return response.blob();
}

export async function fetchDemo(demo: string): Promise<Project> {
  const { name } = DEMOS.get(demo)!;
  const fetchJson = async (path: string) => read(await (await fetchExample(path)).text()) as Json;
  const whole = (await fetchJson(`${name}.take.json`)) as TakeJson;
  delete whole.lua; // it is for the program's viewer
  const { take, graph } = whole.graph ? { take: whole, graph: await fetchJson(whole.graph) } : liftScript(whole);
  const files = new Map([[take.model, await fetchExample(take.model)]]);
  return { id: demo, demo, name, take, graph: demo === 'morph' ? MORPH_GRAPH : graph, files };
}
