// The entry point 'sinew'.
import { createIn, loadInto, type LoadOptions, type ModelData } from './load.js';
import type { Model } from './model.js';
import type { Source } from './source.js';
import { startBare } from './wasm/bare.js';
import { Runtime, starter } from './wasm/runtime.js';

export * from './api.js';

const start = starter(startBare, new URL('./wasm/core.wasm', import.meta.url), (wasm) => new Runtime(wasm));

/**
 * Starts the WebAssembly module, and gives the library's version. The first model does that too, so call it only to
 * start early, or to say where `sinew/core.wasm` is when a bundler has moved it.
 */
export async function init(wasm?: Source): Promise<string> {
  return (await start(wasm)).c.sinew_version();
}

/**
 * Loads a glTF, VRM, FBX, BVH or cooked file. The last three fetch the module of 'sinew/tools' to read them, and a cooked
 * model stays there. Draco and meshopt files fetch the package `draco3dgltf` or `meshoptimizer`.
 */
export async function loadModel(source: Source, options: LoadOptions = {}): Promise<Model> {
  return loadInto(start, source, options, true);
}

/** Builds a model without meshes, for a skeleton that another loader has read. */
export async function createModel(data: ModelData): Promise<Model> {
  return createIn(await start(), data);
}
