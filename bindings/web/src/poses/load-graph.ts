import { Graph, type GraphOptions } from '../graph.js';
import { Model } from '../model.js';
import { openSource, type Files, type Source } from '../source.js';
import * as check from '../wasm/check.js';
import { loadWithFiles } from '../wasm/files.js';
import { posesOf } from './runtime.js';

export interface LoadGraphOptions extends GraphOptions {
  /** The files that its `clips` name. By default they come from beside it, when it has a URL or a path. */
  files?: Files;
}

/** Loads a graph's file, with the files of its own `clips`. To edit or retarget those, import from 'sinew/tools'. */
export async function loadGraph(model: Model, source: Source, options: LoadGraphOptions = {}): Promise<Graph> {
  const runtime = posesOf(check.instance(model, Model, 'model'), 'model');
  const { files, ...others } = check.object(options, 'options');
  const { bytes, fetchFile, name } = await openSource(source, files);
  const described = { ...others, name: others.name ?? name };
  return loadWithFiles(
    runtime,
    fetchFile,
    options,
    (reader) => new Graph(runtime, model.address, bytes, described, reader),
  );
}
