import * as t from './generated/types.js';
import { requireModule } from './handle.js';
import type { Model } from './model.js';
import { TRANSFORM_FLOATS, type Box, type Key, type Layout } from './types.js';
import * as check from './wasm/check.js';
import type { Runtime } from './wasm/runtime.js';

/** The caller's arrays for deformed vertices. Asking for what the mesh lacks is an error. */
export interface Vertices {
  /** 3 floats a vertex. */
  positions?: Float32Array;
  /** 3. */
  normals?: Float32Array;
  /** 4. */
  tangents?: Float32Array;
}

export interface DeformOptions {
  /** Faster: normals and tangents only go through the blended matrix, and are not brought to unit length. */
  rawDirections?: boolean;
}

const VERTEX_WIDTHS = { positions: 3, normals: 3, tangents: 4 } as const;
const VERTEX_KEYS = Object.keys(VERTEX_WIDTHS) as (keyof Vertices)[];

const floatsOf = (layout: Layout) => (layout === 'ROWS_3X4' || layout === 'COLUMNS_3X4' ? 12 : 16);

/** The usual layout, without a call for each node. */
function toColumns(rows: Float32Array, start: number, count: number, out: Float32Array): void {
  for (let from = start, to = 0; to < 16 * count; from += 12, to += 16) {
    for (let column = 0; column < 4; column++) {
      const at = to + 4 * column;
      out[at] = rows[from + column];
      out[at + 1] = rows[from + column + 4];
      out[at + 2] = rows[from + column + 8];
      out[at + 3] = 0;
    }
    out[to + 15] = 1;
  }
}

/**
 * Where every node of a model is now, in model space. It follows its owner's updates.
 *
 * Results are copies, so they stay valid whatever happens later. Pass `out` to reuse an array from frame to frame.
 */
export class Pose {
  /** @internal */
  static readonly name = 'Pose';
  readonly model: Model;
  readonly #locate: () => number;

  /** @internal `locate` asks the pose's owner, which keeps the C model alive, and throws once that is gone. */
  constructor(model: Model, locate: () => number) {
    this.model = model;
    this.#locate = locate;
  }

  /** Every node's matrix, in the nodes' order. */
  matrices(out?: Float32Array, layout: Layout = 'COLUMNS_4X4'): Float32Array {
    const { c, heap, wasm } = this.model.runtime;
    const pose = this.address;
    const rows = heap.address(pose + t.sinew_pose.fields.matrices[0]);
    const count = this.model.nodes.length;
    const width = floatsOf(layout);
    const result = check.output(out, width * count);
    if (layout === 'COLUMNS_4X4') toColumns(wasm.HEAPF32, rows >> 2, count, result);
    else if (layout === 'ROWS_3X4') result.set(heap.floats(rows, width * count));
    else {
      heap.receive(width * count, result, (matrices) => {
        for (let node = 0; node < count; node++) c.sinew_pose_matrix(pose, node, layout, matrices + 4 * width * node);
      });
    }
    return result;
  }

  /** One node's matrix. */
  matrix(node: Key, out?: Float32Array, layout: Layout = 'COLUMNS_4X4'): Float32Array {
    const { c, heap } = this.model.runtime;
    const pose = this.address;
    const index = this.model.nodeIndex(node);
    return heap.receive(floatsOf(layout), out, (matrix) => c.sinew_pose_matrix(pose, index, layout, matrix));
  }

  /** A node's translation, rotation and scale, ten floats, as a physics engine wants them. */
  transform(node: Key, out?: Float32Array): Float32Array {
    const { c, heap } = this.model.runtime;
    c.sinew_pose_transform(this.address, this.model.nodeIndex(node), heap.result);
    return heap.copyOut(heap.result, TRANSFORM_FLOATS, out);
  }

  /** A node's morph weights, in the order of its `targets`. */
  weights(node: Key, out?: Float32Array): Float32Array {
    const pose = this.address;
    const index = this.model.nodeIndex(node);
    return this.#copy(this.model.c.sinew_pose_weights(pose, index), this.model.nodes[index].targets.length, out);
  }

  /** A property's floats. */
  property(property: Key, out?: Float32Array): Float32Array {
    const { c, properties } = this.model;
    const pose = this.address;
    const index = this.model.propertyIndex(property);
    return this.#copy(c.sinew_pose_property(pose, index), properties[index].rest.length, out);
  }

  /** For skinning on the GPU: each joint's matrix times its inverse bind matrix, in the skin's order. */
  palette(skin: number, out?: Float32Array, layout: Layout = 'COLUMNS_4X4'): Float32Array {
    const { c, runtime, kept, skins } = this.model;
    const pose = this.address;
    const count = skins[check.index(skin, skins.length, 'skin')].joints.length;
    const fill = (palette: number) =>
      c.sinew_skin_palette(c.sinew_model_skin(kept, skin), pose, layout, palette, count);
    return runtime.heap.receive(floatsOf(layout) * count, out, fill);
  }

  /** Morphs and skins a part on the CPU, into model space. Without `out` it gives the positions in a new array. */
  deform(part: number): { positions: Float32Array };
  deform<T extends Vertices>(part: number, out: T, options?: DeformOptions): T;
  deform(part: number, out?: Vertices, options: DeformOptions = {}): Vertices {
    const { c, runtime, kept, parts } = this.model;
    const { heap } = runtime;
    const pose = this.address;
    const capacity = parts[check.index(part, parts.length, 'part')].vertexCount;
    const arrays = check.keys(out ?? { positions: new Float32Array(3 * capacity) }, VERTEX_KEYS, 'out');
    return heap.scope(() => {
      const wanted = VERTEX_KEYS.filter((key) => arrays[key] !== undefined).map((key) => {
        const length = VERTEX_WIDTHS[key] * capacity;
        return { key, length, array: check.output(arrays[key], length, key), address: heap.temporary(4 * length) };
      });
      c.sinew_model_deform(kept, part, pose, {
        ...check.keys(options, ['rawDirections']),
        capacity,
        ...Object.fromEntries(wanted.map((w) => [w.key, w.address])),
      });
      for (const { array, address, length } of wanted) array.set(heap.floats(address, length));
      return arrays;
    });
  }

  /** A box that holds every visible part, morphs included, found without touching vertices. */
  bounds(): Box {
    const { c, runtime, kept } = this.model;
    const [x, y, z, ...max] = runtime.heap.receive(6, undefined, (box) =>
      c.sinew_model_bounds(kept, this.address, box),
    );
    return { min: [x, y, z], max: max as Box['max'] };
  }

  /** Whether a part is to be drawn, which KHR_node_visibility can animate. */
  visible(part: number): boolean {
    const { c, kept, parts } = this.model;
    const pose = this.address;
    return c.sinew_model_part_visible(kept, check.index(part, parts.length, 'part'), pose);
  }

  /** @internal */
  get address(): number {
    return this.#locate();
  }

  #copy(address: number, count: number, out: Float32Array | undefined): Float32Array {
    return this.model.runtime.heap.copyOut(address, count, out);
  }
}

/** @internal The address of an argument, which must be a pose in the same module's memory. */
export function poseAddress(runtime: Runtime, value: unknown, name: string): number {
  const pose = check.instance(value, Pose, name);
  requireModule(runtime, pose.model, name);
  return pose.address;
}
