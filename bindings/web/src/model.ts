import { Clip, describeBinding, describeClip, type BindClipOptions, type ClipData } from './clip.js';
import type { WarningOptions } from './error.js';
import * as t from './generated/types.js';
import { Graph, type GraphData, type GraphOptions } from './graph.js';
import { addressOf, freeing, Handle } from './handle.js';
import type { JsonText } from './json.js';
import { loadMask, Mask, type MaskData, type MaskOptions } from './mask.js';
import { readMesh, readPart, readSkin, type Mesh, type Part, type Skin } from './mesh.js';
import { Pose } from './pose.js';
import type { Key, Transform } from './types.js';
import * as check from './wasm/check.js';
import { times } from './wasm/heap.js';
import type { Runtime } from './wasm/runtime.js';

/** A node of a model. Joints are ordinary nodes. */
export interface ModelNode {
  readonly name: string;
  /** An index, or -1 for a root. */
  readonly parent: number;
  readonly rest: Required<Transform>;
  /** The names of its morph targets. */
  readonly targets: readonly string[];
}

/** A named float, vector or colour that clips animate. One from KHR_animation_pointer is named by its pointer. */
export interface Property {
  readonly name: string;
  /** 1 to 4 numbers. */
  readonly rest: readonly number[];
}

function readNode({ c, heap }: Runtime, rig: number, index: number): ModelNode {
  const { name, parent, rest, targetCount, targetNames } = c.sinew_rig_node(rig, index);
  const targets = Object.freeze(Array.from(heap.words(targetNames, targetCount), (text) => heap.text(text)!));
  return Object.freeze({ name: name!, parent, rest: heap.read(t.sinew_transform, rest), targets });
}

function readProperty({ c }: Runtime, rig: number, index: number): Property {
  const { name, rest, width } = c.sinew_rig_property(rig, index);
  return Object.freeze({ name: name!, rest: Object.freeze(rest.slice(0, width)) });
}

/** An immutable tree of nodes with its clips, skins and meshes. Nodes, clips and skins keep the file's indices. */
export class Model extends Handle {
  /** @internal */
  static override readonly name = 'Model';
  readonly nodes: readonly ModelNode[];
  readonly properties: readonly Property[];
  /** They belong to the model, and are disposed of with it. */
  readonly clips: readonly Clip[];
  readonly skins: readonly Skin[];
  readonly parts: readonly Part[];
  /** The pose with nothing playing. */
  readonly restPose: Pose;
  /** @internal These two outlast disposal, for objects that keep the C model or rig alive themselves. */
  readonly kept: number;
  /** @internal */
  readonly rig: number;

  /** @internal It takes over a reference. */
  constructor(runtime: Runtime, address: number) {
    const { c } = runtime;
    super(runtime, address, freeing(c.sinew_model_release, address));
    const rig = (this.rig = c.sinew_model_rig(address));
    const list = <T>(count: number, make: (index: number) => T) => Object.freeze(times(count, make));
    this.kept = address;
    this.nodes = list(c.sinew_rig_node_count(rig), (i) => readNode(runtime, rig, i));
    this.properties = list(c.sinew_rig_property_count(rig), (i) => readProperty(runtime, rig, i));
    this.clips = list(
      c.sinew_model_clip_count(address),
      (i) => new Clip(runtime, c.sinew_model_clip(address, i), this),
    );
    this.skins = list(c.sinew_model_skin_count(address), (i) => readSkin(runtime, address, i));
    this.parts = list(c.sinew_model_part_count(address), (i) => readPart(runtime, address, i));
    this.restPose = new Pose(this, () => c.sinew_rig_rest_pose(this.#rig));
  }

  /** The index of the node with a name or path: `Chest`, `Spine/Chest` or `Root/Hips/Spine/Chest`. */
  findNode(path: string): number {
    return this.c.sinew_rig_find_node(this.#rig, path);
  }

  /** A node's whole path. */
  nodePath(node: Key): string {
    const { c, heap } = this.runtime;
    const rig = this.#rig;
    const index = this.nodeIndex(node);
    return heap.scope(() => {
      const capacity = c.sinew_rig_node_path(rig, index, 0, 0) + 1;
      const buffer = heap.temporary(capacity);
      c.sinew_rig_node_path(rig, index, buffer, capacity);
      return heap.text(buffer)!;
    });
  }

  /** The clip with a name or alias. */
  findClip(name: string): Clip {
    return this.clips[this.c.sinew_model_find_clip(this.address, name)];
  }

  /** A copy of a part's vertices, for uploading. */
  mesh(part: number): Mesh {
    return readMesh(this.runtime, this.#mesh(part));
  }

  /**
   * One layer of a part's `morph_targets` array texture: four floats a vertex, and zeros to the end of `out`.
   * Layers `3 * target + 0, 1, 2` hold the position, normal and tangent deltas.
   */
  morphTexture(part: number, layer: number, out?: Float32Array): Float32Array {
    const mesh = this.#mesh(part);
    const { vertexCount } = this.parts[part];
    const fill = (texels: number) => this.c.sinew_mesh_morph_texture(mesh, layer, texels, vertexCount);
    return this.runtime.heap.receive(4 * vertexCount, out, fill).fill(0, 4 * vertexCount);
  }

  /** Loads a graph and checks it against this model. It then serves any model with the same names. */
  createGraph(data: GraphData | JsonText, options: GraphOptions = {}): Graph {
    return this.runtime.collect(options, () => new Graph(this.runtime, this.address, data, options));
  }

  /** Builds a mask once, so that setting it costs nothing and many animators can share it. */
  createMask(data: MaskData | JsonText, options: MaskOptions = {}): Mask {
    check.keys(options, ['rootBone', 'entityName', 'skipUnknown', 'onWarning']);
    return new Mask(this, loadMask(this.runtime, this.#rig, data, options));
  }

  /** Builds a clip. A curve whose name matches nothing is skipped with a warning. */
  createClip(data: ClipData, options: WarningOptions = {}): Clip {
    const { c, runtime } = this;
    const desc = { ...describeClip(data), reporter: runtime.reporter };
    check.keys(options, ['onWarning']);
    return runtime.collect(options, () => new Clip(runtime, c.sinew_clip_create(this.#rig, desc)));
  }

  /** A copy of another model's clip for this one. Nodes match by name, ignoring prefixes such as `mixamorig:`. */
  bindClip(clip: Clip, options: BindClipOptions = {}): Clip {
    const { c, runtime } = this;
    const source = addressOf(runtime, clip, Clip, 'clip');
    const { name, ...others } = check.keys(options, ['name', 'renames', 'onWarning']);
    const binding = { ...describeBinding(runtime, others), name };
    return runtime.collect(options, () => new Clip(runtime, c.sinew_clip_bind(source, this.#rig, binding)));
  }

  /** @internal The caller keeps the rig alive. */
  nodeIndex(node: Key): number {
    if (typeof node === 'string') return this.c.sinew_rig_find_node(this.rig, node);
    return check.index(node, this.nodes.length, 'node');
  }

  /** @internal Likewise. */
  propertyIndex(property: Key): number {
    if (typeof property === 'string') return this.c.sinew_rig_find_property(this.rig, property);
    return check.index(property, this.properties.length, 'property');
  }

  get #rig(): number {
    return this.c.sinew_model_rig(this.address);
  }

  #mesh(part: number): number {
    return this.c.sinew_model_part(this.address, check.index(part, this.parts.length, 'part')).mesh;
  }
}
