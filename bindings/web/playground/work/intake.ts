// Turns dropped files into a new project, or into a change to the open one. A drop that fails changes nothing.
import { setUpOf } from '../document/cooked.js';
import { unfold } from '../document/forms.js';
import { isObject, type Json } from '../document/graph.js';
import { bestMatch, fileName, folderOf, isCooked, normalize, stem } from '../document/paths.js';
import { firstGraph, liftScript, newId, type Project, type TakeJson } from '../document/project.js';
import { live } from '../play/live.js';
import { player } from '../play/player.js';
import { Shelf } from '../play/shelf.js';
import { openWhole, Stage } from '../play/stage.js';
import { readDropped, type Dropped, type Picked } from './dropped.js';
import { addMotion } from './motions.js';
import { Pile } from './pile.js';
import { mayLeave } from './saving.js';
import { agreed, ask, begin, changed, commit, editor, setEditor } from './store.js';
import { reasons, run } from './tasks.js';

/** A project with its model loaded. */
interface Opened {
  project: Project;
  stage: Stage;
}

/** Loads a project, which gets the files that it names from the drop, or else from the project that is shown. */
async function load(project: Project, pile: Pile, shown?: Project): Promise<Opened> {
  const shelf = new Shelf(project.files, (path) => {
    return pile.take(path)?.blob ?? shown?.files.get(bestMatch(path, [...shown.files.keys()]) ?? '');
  });
  if (typeof project.take.lua === 'string') shelf.find(project.take.lua);
  // The script names files too. Its faults are listed once the project is open.
  if (!project.files.size && project.take.script?.length)
    (await openWhole(project, shelf).catch(() => undefined))?.dispose();
  const stage = await Stage.open({ ...project, files: shelf.files }, shelf.find);
  return { project: { ...project, files: stage.files }, stage };
}

function isShowable(file: Dropped, pile: Pile, stage?: Stage): boolean {
  try {
    return !!unfold(file.json!);
  } catch (error) {
    const [worst] = stage?.faultsOf(file.json!, fileName(file.path)) ?? [];
    pile.leaveOut(file, worst ?? reasons(error)[0]);
    return false;
  }
}

/** The graph that is named like the project, or else the only one. Among others it would be a guess. */
function pickGraph(name: string, pile: Pile, stage?: Stage): Dropped | undefined {
  const graphs = pile.spare('graph').filter((each) => isShowable(each, pile, stage));
  const file = graphs.length === 1 ? graphs[0] : graphs.find(({ path }) => stem(path) === name);
  if (file) pile.use(file, 'the graph');
  return file;
}

function graphOfTake(name: string, take: TakeJson, pile: Pile, shown?: Project): { take: TakeJson; graph: Json } {
  const { graph: inline, ...rest } = take;
  if (isObject(inline)) return { take: rest as TakeJson, graph: inline };
  if (!take.graph) {
    const beside = pickGraph(name, pile);
    return beside ? { take: { ...take, graph: fileName(beside.path) }, graph: beside.json! } : liftScript(take);
  }
  if (typeof take.graph !== 'string') throw new Error('its "graph" is neither a graph nor a path');
  const path = normalize(take.graph);
  const named = pile.take(path)?.json;
  const open = shown?.take.graph && bestMatch(path, [normalize(shown.take.graph)]) ? shown.graph : undefined;
  if (!named && !open) throw new Error(`its graph, ${take.graph}, is not among the files; drop the two together`);
  return { take, graph: named ?? open! };
}

async function openTake(file: Dropped, pile: Pile): Promise<Opened> {
  const shown = editor().project;
  pile.root = folderOf(file.path);
  pile.use(file, 'the take');
  const { take, graph } = graphOfTake(stem(file.path), file.json as TakeJson, pile, shown);
  unfold(graph);
  if (take.script && !(Array.isArray(take.script) && take.script.every(isObject)))
    throw new Error('its "script" is not a list of commands');
  const sealed = isCooked(take.model) && !file.json!.graph && !take.graph && !unfold(graph).layers[0].states;
  // A take may come alone, for the model that is shown.
  return load({ id: newId(), name: stem(file.path), take, graph, sealed, files: new Map() }, pile, shown);
}

async function openModel(file: Dropped, pile: Pile): Promise<Opened> {
  const [name, model] = [stem(file.path), fileName(file.path)];
  pile.root = folderOf(file.path);
  pile.use(file, 'the character', model);
  const sealed = isCooked(model);
  const take = { model, ...(!sealed && { graph: `${name}.graph.json` }) };
  const bare = await load({ id: newId(), name, take, graph: firstGraph([]), sealed, files: new Map() }, pile);
  const { clips, layers } = bare.stage.take.animator;
  try {
    const kept = sealed && setUpOf(new Uint8Array(await file.blob.arrayBuffer()));
    if (kept)
      return { ...bare, project: { ...bare.project, ...kept, take: { ...kept.take, model }, sealed: undefined } };
  } catch (error) {
    pile.use(file, `the character, but ${reasons(error)[0]}`);
  }
  // A cooked file that has no graph is a model like any other.
  if (sealed && layers.some((layer) => layer.states.length)) return bare;
  const project = { ...bare.project, sealed: undefined, take: { model, graph: `${name}.graph.json` } };
  return { ...bare, project: { ...project, graph: firstGraph(clips) } };
}

/** Of several, the largest glTF file is taken for the character, and a BVH file only if there is nothing else. */
function byLikelihood(models: Dropped[]): Dropped[] {
  const rank = ({ path }: Dropped) => (/\.bvh$/i.test(path) ? 2 : /\.fbx$/i.test(path) ? 1 : 0);
  return [...models].sort((a, b) => rank(a) - rank(b) || b.blob.size - a.blob.size);
}

async function openFirstThatLoads(files: Dropped[], pile: Pile, open: typeof openModel): Promise<Opened | undefined> {
  for (const file of files) {
    const opened = await pile.attempt(file, () => open(file, pile));
    if (opened) return opened;
  }
}

type Purpose = 'new' | 'more' | 'model';

/** What the dropped models are: a new character, more for the one that is shown, or its model. Undefined cancels. */
async function askPurpose(pile: Pile): Promise<Purpose | undefined> {
  const { project, past } = editor();
  const [first] = byLikelihood(pile.spare('model'));
  if (!project) return 'new';
  const isMotion = /\.(fbx|bvh)$/i.test(first.path);
  const known = bestMatch(first.path, [...project.files.keys()]) !== undefined;
  if (project.sealed || isCooked(first.path) || (!isMotion && project.demo && !past.length)) return 'new';
  const answers = new Map<Purpose, string>([
    ['more', known ? 'Replace the file, and keep the set-up' : `Add the clips to ${project.name}`],
    ['new', 'Open as a new character'],
  ]);
  if (!known && !/\.bvh$/i.test(first.path)) answers.set('model', 'Replace the model, and keep the set-up');
  const text = `${project.name} stays under Projects if you open a new character, and Undo takes back any change to it.`;
  return [...answers.keys()][await ask(`What is ${fileName(first.path)} for?`, text, ...answers.values())];
}

/** The set-up on another model. The old model's files go, unless clips still come from them. */
async function replaceModel(shown: Project, file: Dropped, pile: Pile): Promise<Opened> {
  const model = fileName(file.path);
  pile.root = folderOf(file.path);
  pile.use(file, `the character, in place of ${shown.take.model}`, model);
  const take = { ...shown.take, model };
  // These name the old model's nodes.
  delete take.humanoid;
  delete take.hidden;
  const project = { ...shown, demo: undefined, take, files: new Map() };
  return load(project, pile, shown);
}

/** Asks before a graph takes the place of one that may have been worked on. */
async function mayReplaceGraph(project: Project, stage: Stage, file: Dropped): Promise<boolean> {
  const untouched = [firstGraph([]), firstGraph(stage.clips.map(({ name }) => name)), file.json];
  if (untouched.some((graph) => JSON.stringify(graph) === JSON.stringify(project.graph))) return true;
  const text = `${fileName(file.path)} takes the place of its layers, states and parameters. Undo brings them back.`;
  return agreed(`Replace the graph of ${project.name}?`, text, 'Replace the graph');
}

/** Files that the project has already, or has asked for in vain. */
function withNewFiles(project: Project, pile: Pile): Project {
  const paths = [...(live().stage?.missing ?? []), ...project.files.keys()];
  const found = paths.flatMap((path) => {
    const file = pile.take(path);
    if (file && project.files.has(path)) pile.use(file, `in place of the earlier ${path}, which Undo brings back`);
    return file ? [[path, file.blob] as const] : [];
  });
  if (!found.length) return project;
  const demo = found.some(([path]) => path === project.take.model) ? undefined : project.demo;
  return { ...project, demo, files: new Map([...project.files, ...found]) };
}

/** Adds the drop's graph and its further models, as clips. */
async function complete({ project, stage }: Opened, pile: Pile, hasOwnGraph: boolean): Promise<Opened> {
  const isBare = !stage.clips.length && JSON.stringify(project.graph) === JSON.stringify(firstGraph([]));
  const graph = hasOwnGraph ? undefined : pickGraph(project.name, pile, stage);
  if (graph && (await mayReplaceGraph(project, stage, graph)))
    project = { ...project, graph: graph.json!, sealed: undefined };
  else if (graph) pile.leaveOut(graph, 'the present graph was kept');
  // What the graph or a new file names is no longer spare.
  const reload = async (): Promise<void> => {
    if (stage.fits(project)) return;
    const before = stage;
    ({ project, stage } = await load(project, pile));
    if (before !== live().stage) before.dispose();
  };
  await reload();
  for (const file of hasOwnGraph ? [] : pile.spare('model')) {
    pile.root = folderOf(file.path);
    project = (await pile.attempt(file, () => addMotion(project, stage, file, pile))) ?? project;
  }
  await reload();
  // A character that had no clip to play starts on its first.
  if (isBare && !hasOwnGraph && !graph && stage.clips.length)
    project = changed(project, (draft) => Object.assign(draft, firstGraph(stage.clips.map(({ name }) => name))));
  return { project, stage };
}

async function takeIn(pile: Pile): Promise<string | undefined> {
  const ofTake = await openFirstThatLoads(pile.spare('take'), pile, openTake);
  const purpose = ofTake ? 'new' : pile.spare('model').length ? await askPurpose(pile) : 'more';
  if (!purpose) return undefined;
  const shown = editor().project;
  const open = purpose === 'new' ? openModel : (file: Dropped) => replaceModel(shown!, file, pile);
  const base =
    purpose === 'more'
      ? shown && { project: withNewFiles(shown, pile), stage: live().stage! }
      : (ofTake ?? (await openFirstThatLoads(byLikelihood(pile.spare('model')), pile, open)));
  if (!base) return 'Nothing was loaded';
  const { project, stage } = await complete(base, pile, !!ofTake);
  if (project === shown) return 'Nothing was loaded';
  const isOvertaken = purpose !== 'new' && editor().project !== shown;
  if (isOvertaken || (purpose === 'new' && !(await mayLeave()))) {
    if (stage !== live().stage) stage.dispose();
    if (isOvertaken) throw new Error('the project was edited while the files were read; drop them again');
    return undefined;
  }
  const before = live().stage?.clips.map(({ name }) => name);
  player.offer(stage);
  if (purpose !== 'new') {
    commit(project);
    if (purpose === 'model') return `Replaced the model of ${project.name}`;
    const added = [...stage.clips].reverse().find(({ name }) => !before!.includes(name));
    const faulty = stage.problems.filter(({ severity }) => severity === 'ERROR').at(-1)?.place.source;
    if (added || faulty) setEditor({ tab: 'Clips', clip: added?.name, source: added ? undefined : faulty });
    return `Added to ${project.name}`;
  }
  begin({ project });
  // A take whose script does all the playing would stand still otherwise.
  if (project.take.script?.length && !unfold(project.graph).layers[0].states) void player.playScript();
  return `Opened ${project.name}`;
}

export function openFiles(picked: Picked[] | Promise<Picked[]>): Promise<void> {
  return run('Reading the files…', 'Nothing was loaded', async () => {
    const pile = new Pile(await readDropped(await picked));
    if (!pile.files.length) throw new Error('there is no file in what was dropped');
    const headline = await takeIn(pile);
    if (headline) setEditor({ notice: pile.report(headline) });
  });
}
