import { describeClips, type Clip } from '../clip.js';
import type { WarningOptions } from '../error.js';
import type * as t from '../generated/types.js';
import { Model } from '../model.js';
import { openSource, type Files, type Source } from '../source.js';
import * as check from '../wasm/check.js';
import { loadWithFiles } from '../wasm/files.js';
import { toolsOf, type ToolsRuntime } from './runtime.js';

export interface WriteOptions extends WarningOptions {
  /** In place of the model's own. Those of another model are bound by their nodes' names. */
  clips?: readonly Clip[];
  /** The glTF file that the model was loaded from, to carry over what sinew does not hold, such as whole materials. */
  source?: Source;
  /** The files that `source` names, as for `loadModel`. */
  files?: Files;
  /** Let the URIs of `source` leave its folder. */
  allowOutside?: boolean;
}

/** @internal */
export function toGlb(runtime: ToolsRuntime, model: number, options: t.sinew_write_options_in): Uint8Array {
  const { c, heap, reporter } = runtime;
  return heap.scope(() => {
    const count = heap.temporary(4);
    const bytes = c.sinew_model_write_memory(model, { ...options, reporter }, count);
    try {
      return heap.bytes(bytes, heap.address(count)).slice();
    } finally {
      c.sinew_written_free(bytes);
    }
  });
}

/** Experimental: the bytes of a .glb file that plays as the model does, whatever that came from. */
export async function writeModel(model: Model, options: WriteOptions = {}): Promise<Uint8Array> {
  const runtime = toolsOf(model, Model, 'model');
  check.keys(options, ['clips', 'source', 'files', 'allowOutside', 'onWarning']);
  const { clips, source, files, allowOutside } = options;
  const write = (more: t.sinew_write_options_in) =>
    toGlb(runtime, model.address, { ...(clips !== undefined && describeClips(runtime, clips)), ...more });
  if (source === undefined) return runtime.collect(options, () => write({}));
  const { name = 'source', bytes, fetchFile } = await openSource(source, files);
  const fetch = async (path: string) => (path === name ? bytes : fetchFile(path, allowOutside ? undefined : ''));
  return loadWithFiles(runtime, fetch, options, (reader) =>
    write({ source: name, sourceOptions: { reader, allowOutside } }),
  );
}
