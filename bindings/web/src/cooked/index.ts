// The entry point 'sinew/cooked': all of 'sinew' in a smaller module, which has no parser and opens only cooked files.
import { createIn, type LoadOptions, type ModelData } from '../load.js';
import { Model } from '../model.js';
import { readSource, type Source } from '../source.js';
import { startBare } from '../wasm/bare.js';
import * as check from '../wasm/check.js';
import { starter } from '../wasm/runtime.js';
import { CookedRuntime } from './runtime.js';

export * from '../poses/api.js';

const start = starter(startBare, new URL('../wasm/cooked.wasm', import.meta.url), (wasm) => new CookedRuntime(wasm));

/** As in 'sinew', for `sinew/cooked.wasm`. */
export async function init(wasm?: Source): Promise<string> {
  return (await start(wasm)).c.sinew_version();
}

/** Opens a .sinew file, without its images. Anything else is refused with `UNSUPPORTED`. */
export async function loadModel(
  source: Source,
  options: Pick<LoadOptions, 'skipMeshes' | 'limits'> = {},
): Promise<Model> {
  check.keys(options, ['skipMeshes', 'limits']);
  const [runtime, bytes] = await Promise.all([start(), readSource(source)]);
  const address = runtime.c.sinew_model_open(bytes, bytes.length, { ...options, copy: true, skipImages: true });
  return new Model(runtime, address);
}

/** As in 'sinew'. */
export async function createModel(data: ModelData): Promise<Model> {
  return createIn(await start(), data);
}
