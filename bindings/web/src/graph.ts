import { describeClips, type Clip } from './clip.js';
import type { sinew_file_reader_in } from './generated/types.js';
import { freeing, Handle } from './handle.js';
import { jsonBytes, type JsonText } from './json.js';
import type { MaskOptions } from './mask.js';
import * as check from './wasm/check.js';
import type { Runtime } from './wasm/runtime.js';

/** A PlayCanvas state graph, in the array form or the Editor's. It is checked when it is loaded. */
export interface GraphData {
  layers: readonly object[] | Readonly<Record<string, object>>;
  [field: string]: unknown;
}

export interface GraphOptions extends MaskOptions {
  /** The graph's name in messages. */
  name?: string;
  /** The clips that animators will have besides the model's. */
  clips?: readonly Clip[];
}

/** Immutable parameters, layers, states and transitions, which any number of animators can share. */
export class Graph extends Handle {
  /** @internal */
  static override readonly name = 'Graph';
  /** @internal */
  constructor(
    runtime: Runtime,
    model: number,
    data: GraphData | JsonText,
    options: GraphOptions,
    reader?: sinew_file_reader_in,
  ) {
    const { c, reporter, clipTools: tools } = runtime;
    check.keys(options, ['name', 'clips', 'rootBone', 'entityName', 'skipUnknown', 'onWarning']);
    const { name = 'graph', rootBone, entityName, skipUnknown } = options;
    const context = { model, ...describeClips(runtime, options.clips), rootBone, entityName, skipUnknown, tools };
    const text = jsonBytes(data, 'the graph');
    const address = c.sinew_graph_load_memory(text, text.length, context, { name, reporter, reader });
    super(runtime, address, freeing(c.sinew_graph_release, address));
  }
}
