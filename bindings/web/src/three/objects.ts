// Which of three.js's objects stands for which node of a file. The loader's own record, `parser.associations`, holds
// only the last scene that it built, and no copies.
import type { Object3D } from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';
// Importing less of the core would split its one file into several, which compress worse.
import '../api.js';
import '../load.js';
import '../wasm/runtime.js';
import { SinewError } from '../error.js';

/** As much of the file as is needed. */
interface Json {
  scenes?: { nodes?: number[] }[];
  nodes?: { children?: number[]; mesh?: number }[];
  meshes?: { primitives: unknown[] }[];
}

/** A mesh, points or lines. */
export type Drawable = Object3D & { morphTargetInfluences?: number[] };

/** A node as the loader built it. */
interface Branch {
  node: number;
  object: Object3D;
  /** The loader's names are unique or empty, and copies keep them. */
  label: string;
  /** How many of its elder siblings have that label. */
  rank: number;
  children: Branch[];
}

const labelOf = ({ type, name }: Object3D) => `${type} ${name}`;

function byLabel(objects: Object3D[]): Map<string, Object3D[]> {
  const groups = new Map<string, Object3D[]>();
  for (const object of objects) {
    const label = labelOf(object);
    if (!groups.get(label)?.push(object)) groups.set(label, [object]);
  }
  return groups;
}

function match(branches: Branch[], parent: Object3D, found: Map<Object3D, number>): Map<Object3D, number> {
  const groups = byLabel(parent.children);
  for (const { node, object, label, rank, children } of branches) {
    const own = object.parent === parent ? object : groups.get(label)?.[rank];
    if (own) match(children, own, found.set(own, node));
  }
  return found;
}

/** @internal The scenes of a loaded file. */
export class Scenes {
  private constructor(
    readonly json: Json,
    readonly roots: Object3D[],
    readonly trees: Branch[][],
    readonly originals: Map<Object3D, number>,
  ) {}

  static async of({ parser, scene, scenes }: GLTF): Promise<Scenes> {
    const json: Json = parser.json;
    const originals = new Map<Object3D, number>();
    const grow = async (nodes: number[] = [], parent?: Object3D): Promise<Branch[]> => {
      const objects: Object3D[] = await Promise.all(nodes.map((node) => parser.getDependency('node', node)));
      // A node's primitives, camera and light come before its children.
      const firstChild = Math.max(0, parent?.children.indexOf(objects[0]) ?? 0);
      const groups = byLabel([...(parent?.children.slice(0, firstChild) ?? []), ...objects]);
      const branches = objects.map(async (object, i) => {
        const [node, label] = [nodes[i], labelOf(object)];
        const rank = groups.get(label)!.indexOf(object);
        originals.set(object, node);
        return { node, object, label, rank, children: await grow(json.nodes![node].children, object) };
      });
      return Promise.all(branches);
    };
    const roots = [...new Set([scene, ...scenes])].filter(Boolean);
    const trees = await Promise.all(roots.map((root) => grow(json.scenes![scenes.indexOf(root)]?.nodes)));
    return new Scenes(json, roots, trees, originals);
  }

  /** The node of each object in one of the scenes, or in a copy of one. */
  find(root: Object3D): Map<Object3D, number> {
    const index = this.roots.indexOf(root as GLTF['scene']);
    // A copy is of the scene that it has most of. Its name decides a tie, and then the default scene does.
    let [found, best] = [new Map<Object3D, number>(), 0];
    this.trees.forEach((tree, scene) => {
      if (index >= 0 && scene !== index) return;
      const matched = match(tree, root, new Map());
      const score = matched.size + (this.roots[scene].name === root.name ? 0.5 : 0);
      if (score > best) [found, best] = [matched, score];
    });
    // The loader's own objects are known wherever they have been put.
    root.traverse((object) => this.originals.has(object) && found.set(object, this.originals.get(object)!));
    if (found.size) return found;
    throw new SinewError('ARGUMENT', "the root has none of the file's nodes: give one of its scenes, or a copy of one");
  }

  /** The objects that draw a node's primitives: itself, its children, or for a joint those of a group under it. */
  primitives(object: Object3D, nodes: Map<Object3D, number>): Drawable[] {
    const { mesh } = this.json.nodes![nodes.get(object)!];
    const within = (part: Object3D): Object3D[] =>
      'geometry' in part ? [part] : part.children.filter((child) => !nodes.has(child)).flatMap(within);
    // Any more have been attached since.
    return mesh === undefined ? [] : within(object).slice(0, this.json.meshes![mesh].primitives.length);
  }
}
