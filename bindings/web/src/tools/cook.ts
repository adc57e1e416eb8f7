import { withAnimatorOptions, type AnimatorOptions } from '../animator.js';
import * as t from '../generated/types.js';
import { Model } from '../model.js';
import * as check from '../wasm/check.js';
import { times } from '../wasm/heap.js';
import { toolsOf, type ToolsRuntime } from './runtime.js';

export interface CookOptions {
  /** How far a point near a joint may stray in model space, in metres: 0.0001 by default. */
  error?: number;
  /** How far from its joint that point is: 0.03 by default, or `'skin'` for each joint's farthest vertex. */
  shell?: number | 'skin';
  /** How far a morph weight or a property may stray: 0.001 by default. */
  valueError?: number;
  /** Compress every clip for adding to other poses, and not only those that the graph adds. */
  additive?: boolean;
  /** Give every clip the layout that takes fewer bytes. */
  smallest?: boolean;
  /** Give every clip the layout that plays quicker. */
  quickest?: boolean;
  /** Store the clips uncompressed: larger, and quicker to play. */
  floats?: boolean;
  /** Leave out skins, meshes, materials and images. */
  skipMeshes?: boolean;
  /** More clips, a graph and its settings, as for `new Animator`. The file holds them all. */
  animator?: AnimatorOptions;
}

export interface CookedClip {
  name: string;
  /** It is a mirror image that the graph plays. Those come last. */
  mirrored: boolean;
  /** What it took before. */
  sourceBytes: number;
  /** Of its compressed curves; 0 if it stays as floats. */
  bytes: number;
  /** The worst, in metres, with the index of its node (or -1) and its time. */
  error: number;
  node: number;
  time: number;
  valueError: number;
}

export interface Cooked {
  /** The .sinew file. */
  bytes: Uint8Array;
  /** What those bytes went on. */
  sizes: { rig: number; graph: number; clips: number; meshes: number; images: number };
  clips: CookedClip[];
}

function readCooked({ heap, wasm }: ToolsRuntime, address: number): Cooked {
  const file = heap.read(t.sinew_cooked, address);
  const clips = times(file.clipCount, (index): CookedClip => {
    const { name, mirrored, sourceBytes, report } = heap.read(
      t.sinew_cooked_clip,
      wasm._sinew_cooked_clip_at(address, index),
    );
    const { bytes, error, node, time, valueError } = heap.read(t.sinew_compress_report, report);
    return { name: name!, mirrored, sourceBytes, bytes, error, node, time, valueError };
  });
  const { rigBytes: rig, graphBytes: graph, clipBytes, meshBytes: meshes, imageBytes: images } = file;
  const bytes = heap.bytes(file.bytes, file.byteCount).slice();
  return { bytes, sizes: { rig, graph, clips: clipBytes, meshes, images }, clips };
}

/** A model with its clips compressed, as a file that every `loadModel` opens. It works on the calling thread. */
export function cookModel(model: Model, options: CookOptions = {}): Cooked {
  const runtime = toolsOf(model, Model, 'model');
  const { c } = runtime;
  check.keys(options, [
    'error',
    'shell',
    'valueError',
    'additive',
    'smallest',
    'quickest',
    'floats',
    'skipMeshes',
    'animator',
  ]);
  const { shell, floats, skipMeshes, animator = {}, ...bounds } = options;
  const shellFromSkin = shell === 'skin';
  const compression = { ...bounds, shell: shellFromSkin ? 0 : shell };
  const address = withAnimatorOptions(model, animator, (animator) =>
    c.sinew_model_cook(model.address, { compression, shellFromSkin, floats, skipMeshes, animator }),
  );
  try {
    return readCooked(runtime, address);
  } finally {
    runtime.wasm._sinew_cooked_destroy(address);
  }
}
