// The built-in demos, which are the takes of examples/.
import { addParameter } from '../document/edits.js';
import { members, type Json } from '../document/graph.js';
import { read } from '../document/json.js';
import { liftScript, type Project, type TakeJson } from '../document/project.js';
import { changed } from './store.js';

const MORPH_GRAPH = {
  layers: [{ name: 'Base', states: ['TheWave', 'Pulse', 'Individuals'].map((name) => ({ name })) }],
};

/** For the demos whose takes have only a script: a trigger goes round the first layer's states. */
const goingRound = (project: Project): Project =>
  changed(project, (graph) => {
    const [layer] = graph.layers;
    const names = members(layer).map(({ name }) => name);
    const conditions = [{ parameterName: addParameter(graph, 'next', 'TRIGGER'), predicate: 'EQUAL_TO', value: true }];
    const round = names.map((from, index) => ({
      from,
      to: names[(index + 1) % names.length],
      time: 0.3,
      conditions: structuredClone(conditions),
    }));
    layer.transitions = [{ from: 'START', to: names[0] }, ...round];
  });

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
  const project = { id: demo, demo, name, take, graph: demo === 'morph' ? MORPH_GRAPH : graph, files };
  return whole.graph ? project : goingRound(project);
}
