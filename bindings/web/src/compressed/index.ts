// The modules have no Draco or meshopt decoder. When one refuses a file, this is fetched to rewrite that file as a plain
// GLB, and the load is tried again. Nodes, clips, skins, materials and images keep their indices and URIs.

// Importing less of the core would split its one file into several, which compress worse.
import '../api.js';
import '../load.js';
import '../wasm/runtime.js';
import type { Decoders } from '../decoders/index.js';
import type { SinewError } from '../error.js';
import { Model } from '../model.js';
import { loadWithFiles, type FetchFile, type InMemory } from '../wasm/files.js';
import type { Runtime } from '../wasm/runtime.js';
import { Buffers, type Probe } from './buffers.js';
import { Document, type Place } from './document.js';
import { decodePrimitive, DRACO, type DracoModule } from './draco.js';
import { decodeView, MESHOPT, type MeshoptDecoder } from './meshopt.js';

const DEFAULT_LIMIT = 2 ** 30;

async function start(document: Document, kind: keyof Decoders, extension: string): Promise<object> {
  try {
    const decoder = await (await import('../decoders/index.js')).decoders[kind]();
    if (kind === 'meshopt') await (decoder as { ready?: Promise<void> }).ready;
    if (!(kind === 'meshopt' ? 'decodeGltfBuffer' in decoder : 'Decoder' in decoder))
      throw new Error(`what setDecoders was given for "${kind}" is not its decoder`);
    return decoder;
  } catch (error) {
    const { message = `${error}`, cause = error } = error as Error;
    return document.fail('', `the model requires ${extension}, and ${message}`, 'UNSUPPORTED', cause);
  }
}

/** The buffer views that are read when meshes are not. */
function viewsOfMotion(document: Document): Set<unknown> {
  const { root } = document;
  const samplers = document.list(root, 'animations').flatMap((clip) => document.list(clip, 'samplers'));
  const used = new Set([
    ...samplers.flatMap(({ json }) => [json.input, json.output]),
    ...document.list(root, 'skins').map(({ json }) => json.inverseBindMatrices),
  ]);
  const runs = document.list(root, 'accessors').flatMap((accessor, index) => {
    const sparse = document.object(accessor, 'sparse');
    return used.has(index) ? [accessor, document.object(sparse, 'indices'), document.object(sparse, 'values')] : [];
  });
  return new Set(runs.map((run) => run?.json.bufferView));
}

async function expand(document: Document, probe: Probe, skipMeshes: boolean): Promise<Uint8Array> {
  const { root } = document;
  const buffers = new Buffers(document, probe);
  const decoded = new Map<object, Uint8Array>();
  const wanted = skipMeshes ? viewsOfMotion(document) : undefined;
  let meshopt: MeshoptDecoder | undefined;
  for (const [index, view] of document.list(root, 'bufferViews').entries()) {
    const name = MESHOPT.find((name) => document.extension(view, name));
    if (!name || wanted?.has(index) === false) continue;
    const extension = document.extension(view, name)!;
    meshopt ??= (await start(document, 'meshopt', name)) as MeshoptDecoder;
    decoded.set(view.json, decodeView(document, meshopt, view, extension, await buffers.range(extension)));
  }

  const meshes = skipMeshes ? [] : document.list(root, 'meshes');
  let draco: DracoModule | undefined;
  for (const primitive of meshes.flatMap((mesh): Place[] => document.list(mesh, 'primitives'))) {
    const extension = document.extension(primitive, DRACO);
    if (!extension) continue;
    const view = document.item(extension, 'bufferView', 'bufferViews');
    draco ??= (await start(document, 'draco', DRACO)) as DracoModule;
    decodePrimitive(document, draco, primitive, decoded.get(view.json) ?? (await buffers.range(view)));
  }

  for (const key of ['extensionsUsed', 'extensionsRequired']) {
    const names = root.json[key];
    if (Array.isArray(names)) root.json[key] = names.filter((name) => name !== DRACO && !MESHOPT.includes(name));
  }
  return document.toGlb();
}

function open({ bytes, settings }: InMemory): Document | undefined {
  try {
    const document = new Document(bytes, settings.name, settings.limits?.memoryBytes || DEFAULT_LIMIT);
    return document.root.json.asset ? document : undefined;
  } catch {
    return undefined;
  }
}

function probeFor(runtime: Runtime, fetchFile: FetchFile, { name, allowOutside, limits }: InMemory['settings']): Probe {
  return async (gltf) => {
    const bytes = new TextEncoder().encode(JSON.stringify(gltf));
    const settings = { name, allowOutside, limits, reporter: runtime.reporter };
    let file: Uint8Array | undefined;
    const keep = async (path: string) => (file = await fetchFile(path));
    const model = await loadWithFiles(runtime, keep, {}, (reader) => {
      return new Model(runtime, runtime.c.sinew_model_load_memory(bytes, bytes.length, { ...settings, reader }));
    });
    model.dispose();
    return file;
  };
}

/** A refusal is worth one rewrite of a file. */
const expanded = new WeakSet<Uint8Array>();

/**
 * Replaces the compressed files that `refusal` is about, or else throws it. They are among those that C has read, by
 * `[path, namer]` in JSON, unless the load is of a `model` in memory.
 */
export async function expandFiles(
  refusal: SinewError,
  runtime: Runtime,
  fetchFile: FetchFile,
  read: Map<string, PromiseSettledResult<Uint8Array>>,
  allowOutside: boolean | undefined,
  model: InMemory | undefined,
): Promise<void> {
  const rewrite = async (file: InMemory) => {
    const document = expanded.has(file.bytes) ? undefined : open(file);
    if (!document) return undefined;
    // C will ask for the same buffers, which need not be fetched twice.
    const fetchOnce = async (path: string) => {
      const namer = model ? undefined : document.name;
      const key = JSON.stringify([path, namer]);
      const known = read.get(key);
      const value = known?.status === 'fulfilled' ? known.value : await fetchFile(path, namer);
      read.set(key, { status: 'fulfilled', value });
      return value;
    };
    const bytes = await expand(document, probeFor(runtime, fetchOnce, file.settings), !!file.settings.skipMeshes);
    expanded.add(bytes);
    return bytes;
  };
  if (model) {
    const { settings } = model;
    const bytes = await rewrite(model);
    if (!bytes) throw refusal;
    model.bytes = bytes;
    // The file was within its limit as it came.
    if (model.bytes.length > (settings.limits?.fileBytes || DEFAULT_LIMIT))
      settings.limits = { ...settings.limits, fileBytes: model.bytes.length };
    return;
  }
  for (const [key, result] of read) {
    const [name] = JSON.parse(key) as [string];
    if (result.status === 'rejected' || !refusal.message.includes(`${name}: `)) continue;
    const bytes = await rewrite({ bytes: result.value, settings: { name, allowOutside } });
    if (bytes) return void (result.value = bytes);
  }
  throw refusal;
}
