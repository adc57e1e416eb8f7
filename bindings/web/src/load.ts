import type { WarningOptions } from './error.js';
import type * as t from './generated/types.js';
import { Model, type Property } from './model.js';
import { openSource, type Files, type Source } from './source.js';
import { fullTransform, type Transform } from './types.js';
import * as check from './wasm/check.js';
import { fetchTools, loadWithFiles } from './wasm/files.js';
import type { Runtime } from './wasm/runtime.js';

/** Past one of these a load fails with the status `LIMIT`. */
export interface Limits {
  /** Of each file; 1 GiB by default. */
  fileBytes?: number;
  /** Of everything that one load builds; 1 GiB. */
  memoryBytes?: number;
  /** Of each image, still encoded; 256 MiB. */
  imageBytes?: number;
  /** Of all curves together; 100 million. */
  keys?: number;
  /** 1 million. */
  nodes?: number;
  /** Of JSON arrays and objects inside each other; 200. */
  depth?: number;
}

export interface LoadOptions extends WarningOptions {
  /** The buffers and images that it names. By default they come from beside it, when it has a URL or a path. */
  files?: Files;
  /** The model's name in messages, and the path that its URIs are relative to. A BVH file's clip is named after it. */
  name?: string;
  /** Load only nodes, skins and clips: all that it takes when another library draws. */
  skipMeshes?: boolean;
  /** Let its URIs leave the model's folder. They never reach another host. */
  allowOutside?: boolean;
  /** Properties of your own, for clips built in code. They become the model's first. */
  properties?: readonly Property[];
  limits?: Limits;
  /** Metres a unit: 0.01 by default for BVH, and for FBX the file's own. Not for glTF. */
  scale?: number;
  /** The name of the one clip to keep. */
  clip?: string;
  /** A new name for that clip, or for the file's only one. */
  clipName?: string;
}

/** A tree of nodes from another loader. */
export interface ModelData {
  nodes: readonly {
    name?: string;
    /** An index, before or after this one; a root has none, or -1. */
    parent?: number;
    rest?: Transform;
    /** The names of its morph targets. */
    targets?: readonly string[];
  }[];
  properties?: readonly Property[];
}

const LOAD_OPTIONS = [
  'files',
  'name',
  'skipMeshes',
  'allowOutside',
  'properties',
  'limits',
  'scale',
  'clip',
  'clipName',
  'onWarning',
];

function describeProperties(given: readonly Property[] = []) {
  const properties = check.list(given, 'properties').map((property): t.sinew_property_desc_in => {
    const { name, rest } = check.keys(property, ['name', 'rest'], 'a property');
    return { name, width: check.list(rest, 'rest').length, rest: [...rest, 0, 0, 0, 0].slice(0, 4) };
  });
  return { properties, propertyCount: properties.length };
}

/** @internal */
export async function loadInto(
  start: () => Promise<Runtime>,
  source: Source,
  options: LoadOptions,
  skipImages: boolean,
): Promise<Model> {
  check.keys(options, LOAD_OPTIONS);
  const { skipMeshes, allowOutside = false, limits, scale, clip, clipName } = options;
  // The first model downloads while the module is unpacked.
  const [runtime, { bytes, fetchFile, name }] = await Promise.all([start(), openSource(source, options.files)]);
  const { c, reporter } = runtime;
  const opening = bytes.subarray(0, 64);
  if (runtime.entryPoint === 'sinew' && c.sinew_is_cooked(opening, opening.length))
    return (await fetchTools()).loadModel(bytes, { ...options, name: options.name ?? name });
  const fetchNamed = (path: string) => fetchFile(path, allowOutside ? undefined : '');
  const settings = {
    ...describeProperties(options.properties),
    skipMeshes,
    skipImages,
    allowOutside,
    limits,
    scale,
    clip,
    clipName,
    reporter,
    name: options.name ?? name,
  };
  const file = { bytes, settings };
  const load = (reader: t.sinew_file_reader_in) =>
    new Model(runtime, c.sinew_model_load_memory(file.bytes, file.bytes.length, { ...settings, reader }));
  return loadWithFiles(runtime, fetchNamed, options, load, file);
}

/** @internal */
export function createIn(runtime: Runtime, data: ModelData): Model {
  const { c } = runtime;
  const nodes = check.list(check.keys(data, ['nodes', 'properties'], 'a model').nodes, 'nodes').map((node) => {
    const {
      name,
      parent = -1,
      rest = {},
      targets = [],
    } = check.keys(node, ['name', 'parent', 'rest', 'targets'], 'a node');
    const targetCount = check.list(targets, 'targets').length;
    return { name, parent, rest: fullTransform(rest, 'rest'), targetNames: targets, targetCount };
  });
  const rig = c.sinew_rig_create({ nodes, nodeCount: nodes.length, ...describeProperties(data.properties) });
  try {
    return new Model(runtime, c.sinew_model_create({ rig }));
  } finally {
    c.sinew_rig_release(rig);
  }
}
