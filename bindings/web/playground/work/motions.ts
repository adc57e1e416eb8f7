// Adds a file's clips to a character, through an entry in the graph's `clips`.
import { humanoidOf, loadModel, type Model } from 'sinew/studio';
import { freeName, type ClipSource } from '../document/graph.js';
import { fileName, folderOf, stem } from '../document/paths.js';
import { graphPath, type Project } from '../document/project.js';
import { Shelf } from '../play/shelf.js';
import type { Stage } from '../play/stage.js';
import type { Dropped } from './dropped.js';
import type { Pile } from './pile.js';
import { changed } from './store.js';
import { reasons } from './tasks.js';

/** A file's nodes and clips. */
export const loadMotion = (path: string, shelf: Shelf): Promise<Model> =>
  loadModel(shelf.find(path)!, { name: path, files: shelf.find, skipMeshes: true });

/** Clips bind by name if both have the same joints at rest, and are retargeted if they are different humanoids. */
function needsRetargeting(motion: Model, character: Model): boolean {
  const [from, to] = [humanoidOf(motion), humanoidOf(character)];
  const names = new Set(character.nodes.map(({ name }) => name));
  if (from.reason || to.reason)
    return motion.nodes.filter(({ name }) => names.has(name)).length < motion.nodes.length / 2;
  return (['leftLowerLeg', 'leftFoot', 'leftLowerArm', 'leftHand', 'head'] as const).some((role) => {
    const [a, b] = [motion.nodes[from.roles[role]!], character.nodes[to.roles[role]!]];
    const apart = (axis: number) => Math.abs(a.rest.translation[axis] - b.rest.translation[axis]) > 1e-4;
    return a?.name !== b?.name || (!!a && [0, 1, 2].some(apart));
  });
}

/** Gives the project unchanged if the file has nothing to add. */
export async function addMotion(project: Project, stage: Stage, file: Dropped, pile: Pile): Promise<Project> {
  const folder = folderOf(graphPath(project));
  let name = fileName(file.path);
  for (let copy = 2; project.files.has(folder + name); copy++) name = `${copy}-${fileName(file.path)}`;
  const path = folder + name;
  pile.use(file, '', path);
  const shelf = new Shelf(project.files, (wanted) => pile.take(wanted)?.blob);
  let motion: Model | undefined;
  try {
    motion = await loadMotion(path, shelf);
    const count = motion.clips.length;
    if (!count) throw new Error('it has no clips; to use it as a character, open it by itself');
    const source: ClipSource = { file: name };
    const taken = stage.clips.map((clip) => clip.name);
    // An exporter's stock name, such as mixamo.com, says nothing.
    if (count === 1) source.name = freeName(motion.clips[0].alias ? stem(name) : motion.clips[0].name, taken);
    if (needsRetargeting(motion, stage.model)) source.retarget = true;
    const clips = count === 1 ? `the clip ${source.name}` : `${count} clips`;
    pile.use(file, `${clips}, ${source.retarget ? 'retargeted' : 'bound by node names'}`);
    return changed({ ...project, files: shelf.files }, (graph) => (graph.clips ??= []).push(source));
  } catch (error) {
    pile.leaveOut(file, reasons(error)[0]);
    return project;
  } finally {
    motion?.dispose();
  }
}
