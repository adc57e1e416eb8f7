// Copies of a model's skins, parts and vertices.
import type { Runtime } from './wasm/runtime.js';

export interface Skin {
  readonly name: string;
  /** The node of each joint. */
  readonly joints: readonly number[];
}

/** A mesh on a node, which glTF calls a primitive. */
export interface Part {
  readonly node: number;
  /** Its place among the node's meshes in the file. */
  readonly primitive: number;
  /** An index, or -1 if it follows its node. */
  readonly skin: number;
  /** The file's index, or -1. */
  readonly material: number;
  readonly vertexCount: number;
  readonly targetCount: number;
}

/** Tightly packed vertices, with null for what the mesh lacks. */
export interface Mesh {
  topology: 'TRIANGLES' | 'TRIANGLE_STRIP' | 'TRIANGLE_FAN' | 'POINTS' | 'LINES' | 'LINE_STRIP' | 'LINE_LOOP';
  /** 3 floats a vertex. */
  positions: Float32Array;
  /** 3. */
  normals: Float32Array | null;
  /** 4: the last is the handedness. */
  tangents: Float32Array | null;
  /** Two sets of 2. */
  texcoords: (Float32Array | null)[];
  /** 4, linear. */
  colors: Float32Array | null;
  /** The number of joints and of weights for each vertex. */
  influenceCount: number;
  joints: Uint32Array | null;
  weights: Float32Array | null;
  indices: Uint32Array | null;
}

/** @internal */
export function readSkin({ c, heap }: Runtime, model: number, index: number): Skin {
  const { name, nodes, jointCount } = c.sinew_skin_data(c.sinew_model_skin(model, index));
  return Object.freeze({ name: name ?? '', joints: Object.freeze([...heap.words(nodes, jointCount)]) });
}

/** @internal */
export function readPart({ c }: Runtime, model: number, index: number): Part {
  const { node, primitive, skin, material, mesh } = c.sinew_model_part(model, index);
  const { vertexCount, targetCount } = c.sinew_mesh_data(mesh);
  return Object.freeze({ node, primitive, skin, material, vertexCount, targetCount });
}

/** @internal */
export function readMesh({ c, heap }: Runtime, mesh: number): Mesh {
  const data = c.sinew_mesh_data(mesh);
  const { topology, vertexCount, influenceCount } = data;
  const floats = (address: number, width: number) =>
    address ? heap.floats(address, width * vertexCount).slice() : null;
  const words = (address: number, count: number) => (address ? heap.words(address, count).slice() : null);
  return {
    topology,
    positions: floats(data.positions, 3) ?? new Float32Array(),
    normals: floats(data.normals, 3),
    tangents: floats(data.tangents, 4),
    texcoords: data.texcoords.map((set) => floats(set, 2)),
    colors: floats(data.colors, 4),
    influenceCount,
    joints: words(data.joints, influenceCount * vertexCount),
    weights: floats(data.weights, influenceCount),
    indices: words(data.indices, data.indexCount),
  };
}
