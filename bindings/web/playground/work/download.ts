// The four downloads. Mute, solo and the sliders' present values are in none of them.
import { strToU8, zipSync, type Zippable } from 'fflate';
import { cookModel, writeModel, type Problem } from 'sinew/studio';
import { setUpOf, setUpText, withSetUp } from '../document/cooked.js';
import { write } from '../document/json.js';
import { fileName, isCooked, normalize } from '../document/paths.js';
import { describe } from '../document/places.js';
import { graphPath, sourcesOf, takeFile, takePath, type Project } from '../document/project.js';
import { live } from '../play/live.js';
import { Shelf } from '../play/shelf.js';
import { editor, setEditor } from './store.js';
import { run } from './tasks.js';

type Made = [name: string, content: string | Uint8Array];
type Maker = (project: Project, onWarning: (problem: Problem) => void) => Promise<Made>;

/** The take with every file that it names. It lies as many folders deep as its paths climb. */
async function zipTake(project: Project): Promise<Made> {
  const entries = new Map<string, Uint8Array>();
  for (const [path, blob] of project.files) entries.set(path, new Uint8Array(await blob.arrayBuffer()));
  if (project.take.graph) entries.set(graphPath(project), strToU8(write(project.graph)));
  entries.set(takePath(project), strToU8(write(takeFile(project))));
  const climb = Math.max(...[...entries.keys()].map((path) => path.split('../').length - 1));
  const zipped: Zippable = {};
  for (const [path, bytes] of entries) zipped[normalize('take/'.repeat(climb) + path)] = bytes;
  return [`${project.name}.zip`, zipSync(zipped, { level: 1 })];
}

const glb: Maker = async (project, onWarning) => {
  const { model, playingClips } = live().stage!;
  const path = normalize(project.take.model);
  const beside = (name: string) => new Shelf(project.files).find(`${path}/../${name}`);
  const isGltf = /\.(glb|gltf|vrm)$/i.test(path);
  const source = isGltf ? { source: new File([project.files.get(path)!], fileName(path)), files: beside } : {};
  return [`${project.name}.glb`, await writeModel(model, { clips: playingClips(), ...source, onWarning })];
};

/** A cooked file as it was opened, if nothing of it has changed since. */
async function unchangedCooked(project: Project): Promise<Uint8Array | undefined> {
  const path = normalize(project.take.model);
  if (!isCooked(path) || sourcesOf(project).length || project.take.humanoid) return undefined;
  const bytes = new Uint8Array(await project.files.get(path)!.arrayBuffer());
  if (project.sealed) return bytes;
  try {
    const kept = setUpOf(bytes);
    return kept && setUpText(kept) === setUpText(project) ? bytes : undefined;
  } catch {
    return undefined; // it is cooked afresh
  }
}

const cooked: Maker = async (project) => {
  const name = `${project.name}.sinew`;
  const unchanged = await unchangedCooked(project);
  if (unchanged) return [name, unchanged];
  // A cooked file does not play the take's script.
  const errors = live().problems.filter(({ severity, place }) => severity === 'ERROR' && place.command === undefined);
  if (errors.length)
    throw new Error(`only a project without errors can be cooked. The first is ${describe(errors[0])}`);
  const stage = live().stage!;
  const { rootBone, entityName, normalizeWeights, eventCapacity } = project.take;
  const graph = stage.createGraph(project);
  try {
    const settings = { rootBone, entityName, normalizeWeights, eventCapacity: eventCapacity as number | undefined };
    const animator = { graph, clips: stage.playingClips(), ...settings };
    return [name, withSetUp(cookModel(stage.model, { animator }).bytes, project)];
  } finally {
    graph.dispose();
  }
};

export const DOWNLOADS = {
  Graph: {
    about: 'The layers, masks, states and events, as JSON for your game.',
    make: async (project) => [fileName(graphPath(project)), write(project.graph)],
  },
  Take: { about: 'A zip of everything, for the sinew program or to open here again.', make: zipTake },
  GLB: { about: 'The model with all its clips, retargeted ones included.', make: glb },
  'Cooked file': { about: 'The model, clips and graph, compressed into one file to ship.', make: cooked },
} satisfies Record<string, { about: string; make: Maker }>;

export function download(kind: keyof typeof DOWNLOADS): Promise<void> {
  return run('Writing…', 'Nothing was downloaded', async () => {
    const project = editor().project!;
    const lines: string[] = [];
    const [name, content] = await DOWNLOADS[kind].make(project, (problem) => void lines.push(describe(problem)));
    const href = URL.createObjectURL(new Blob([content as BlobPart]));
    Object.assign(document.createElement('a'), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
    if (live().problems.some(({ severity }) => severity === 'ERROR'))
      lines.unshift('The project has errors, listed under Problems. The program refuses a graph or take that has any.');
    if (editor().draft) lines.push('What you typed under Text is not in it, until you press Apply.');
    const needed = sourcesOf(project).filter(({ holder, path }) => holder === 'graph' && path);
    if (kind === 'Graph' && needed.length)
      lines.push(`Keep these beside it: ${needed.map(({ source }) => source.file).join(', ')}`);
    if (kind === 'Graph' && (project.take.events || project.take.clips))
      lines.push("The take's own clips and events are not in it. The take and the cooked file have them.");
    setEditor({ notice: { headline: `Downloaded ${name}`, lines, isPassing: !lines.length } });
  });
}
