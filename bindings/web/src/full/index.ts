// The entry point 'sinew/full': all that a game can play, without the tools that edit and write.
import { createIn, loadInto, type LoadOptions, type ModelData } from '../load.js';
import type { Model } from '../model.js';
import { PosesRuntime } from '../poses/runtime.js';
import type { Source } from '../source.js';
import { startBare } from '../wasm/bare.js';
import { starter } from '../wasm/runtime.js';

export * from '../poses/api.js';

const start = starter(startBare, new URL('../wasm/full.wasm', import.meta.url), (wasm) => new PosesRuntime(wasm));

/** As in 'sinew', for `sinew/full.wasm`. */
export async function init(wasm?: Source): Promise<string> {
  return (await start(wasm)).c.sinew_version();
}

/** As in 'sinew', but it opens a cooked file itself. */
export async function loadModel(source: Source, options: LoadOptions = {}): Promise<Model> {
  return loadInto(start, source, options, true);
}

/** As in 'sinew'. */
export async function createModel(data: ModelData): Promise<Model> {
  return createIn(await start(), data);
}
