// The entry point 'sinew/tools': all of 'sinew' in a larger module, with clip edits and the model writer. It has the FBX
// and BVH readers too, for which the other two fetch it.
import type { Problem } from '../error.js';
import { createIn, loadInto, type LoadOptions, type ModelData } from '../load.js';
import { Model } from '../model.js';
import type { Source } from '../source.js';
import { startBare } from '../wasm/bare.js';
import { loadWithFiles, type FetchFile } from '../wasm/files.js';
import { starter, type Conversion, type ConversionSettings } from '../wasm/runtime.js';
import { ToolsRuntime } from './runtime.js';
import { toGlb } from './write.js';

export * from './api.js';

const start = starter(startBare, new URL('../wasm/tools.wasm', import.meta.url), (wasm) => new ToolsRuntime(wasm));

/** As in 'sinew', for `sinew/tools.wasm`. */
export async function init(wasm?: Source): Promise<string> {
  return (await start(wasm)).c.sinew_version();
}

/** As in 'sinew', with the textures, which `writeModel` keeps. */
export async function loadModel(source: Source, options: LoadOptions = {}): Promise<Model> {
  return loadInto(start, source, options, false);
}

/** As in 'sinew'. */
export async function createModel(data: ModelData): Promise<Model> {
  return createIn(await start(), data);
}

/** @internal Reads a file on behalf of another module. */
export async function convert(bytes: Uint8Array, settings: ConversionSettings, fetch: FetchFile): Promise<Conversion> {
  const runtime = await start();
  const { c, reporter } = runtime;
  const warnings: Problem[] = [];
  const options = { onWarning: (problem: Problem) => warnings.push(problem) };
  const model = await loadWithFiles(runtime, fetch, options, (reader) => {
    return new Model(runtime, c.sinew_model_load_memory(bytes, bytes.length, { ...settings, reader, reporter }));
  });
  try {
    return { glb: runtime.collect(options, () => toGlb(runtime, model.address, {})), warnings };
  } finally {
    model.dispose();
  }
}
