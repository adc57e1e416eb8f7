// Adds a file's clips to a character, through an entry in the graph's `clips`.
import { humanoidOf, loadModel, type Model } from 'sinew/studio';
import { freeName, type ClipSource } from '../document/graph.js';
import { fileName, folderOf, stem } from '../document/paths.js';
import { graphPath, sourcesOf, type Project } from '../document/project.js';
import { Shelf } from '../play/shelf.js';
import type { Stage } from '../play/stage.js';
import type { Dropped } from './dropped.js';
import type { Pile } from './pile.js';
import { changed } from './store.js';

/** A file's nodes and clips. */
export const loadMotion = (path: string, shelf: Shelf): Promise<Model> =>
  loadModel(shelf.find(path)!, { name: path, files: shelf.find, skipMeshes: true });

/** A body with fewer nodes cannot have two arms and two legs, whatever its bone map says. */
const FEWEST_HUMANOID_NODES = 13;

/**
 * Clips bind by name if both have the same joints at rest, and are retargeted if they are different humanoids.
 * `doubt` says what stands in the way of that until a bone map is corrected. It throws if nothing can help.
 */
function binding(motion: Model, character: Model): { retarget: boolean; doubt?: string } {
  const [from, to] = [humanoidOf(motion), humanoidOf(character)];
  if (from.reason || to.reason) {
    const names = new Set(character.nodes.map(({ name }) => name));
    const shared = motion.nodes.filter(({ name }) => names.has(name)).length;
    const couldBeHumanoids = Math.min(motion.nodes.length, character.nodes.length) >= FEWEST_HUMANOID_NODES;
    const doubt = `${from.reason ? 'it' : 'the character'} was not recognised as a humanoid`;
    if (shared >= motion.nodes.length / 2 || (shared && !couldBeHumanoids)) return { retarget: false };
    if (couldBeHumanoids) return { retarget: true, doubt };
    throw new Error(`none of its nodes has a name of the character's, and ${doubt}`);
  }
  const retarget = (['leftLowerLeg', 'leftFoot', 'leftLowerArm', 'leftHand', 'head'] as const).some((role) => {
    const [a, b] = [motion.nodes[from.roles[role]!], character.nodes[to.roles[role]!]];
    const apart = (axis: number) => Math.abs(a.rest.translation[axis] - b.rest.translation[axis]) > 1e-4;
    return a?.name !== b?.name || (!!a && [0, 1, 2].some(apart));
  });
  return { retarget };
}

/** It throws if the file has nothing to add. */
export async function addMotion(project: Project, stage: Stage, file: Dropped, pile: Pile): Promise<Project> {
  const folder = folderOf(graphPath(project));
  let name = fileName(file.path);
  for (let copy = 2; project.files.has(folder + name); copy++) name = `${copy}-${fileName(file.path)}`;
  const path = folder + name;
  pile.use(file, '', path);
  const shelf = new Shelf(project.files, (wanted) => pile.take(wanted)?.blob);
  const motion = await loadMotion(path, shelf);
  try {
    const count = motion.clips.length;
    if (!count) throw new Error('it has no clips; to use it as a character, open it by itself');
    const source: ClipSource = { file: name };
    // The stage lacks the clips of the drop's earlier files.
    const taken = [...stage.clips, ...sourcesOf(project).map((each) => each.source)].flatMap((each) => each.name ?? []);
    const [first] = motion.clips;
    // An exporter's stock name, such as mixamo.com, says nothing.
    if (count === 1) source.name = freeName(first.alias || taken.includes(first.name) ? stem(name) : first.name, taken);
    const { retarget, doubt } = binding(motion, stage.model);
    if (retarget) source.retarget = true;
    const clips = count === 1 ? `the clip ${source.name}` : `${count} clips`;
    const how = doubt
      ? `not yet retargeted, since ${doubt}; correct the bone map under Clips`
      : retarget
        ? 'retargeted'
        : 'bound by node names';
    const clashes = count === 1 ? [] : motion.clips.map((clip) => clip.name).filter((each) => taken.includes(each));
    const instead = clashes.length
      ? `. Until you remove the file, they stand in for the earlier ${clashes.join(', ')}`
      : '';
    pile.use(file, `${clips}, ${how}${instead}`);
    return changed({ ...project, files: shelf.files }, (graph) => (graph.clips ??= []).push(source));
  } finally {
    motion.dispose();
  }
}
