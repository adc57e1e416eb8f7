// EXT_ and KHR_meshopt_compression, with the checks of src/io/gltf/meshopt.c: the decoder trusts its arguments.
import type { Document, Place } from './document.js';

export const MESHOPT = ['EXT_meshopt_compression', 'KHR_meshopt_compression'];

export interface MeshoptDecoder {
  decodeGltfBuffer(
    out: Uint8Array,
    count: number,
    stride: number,
    bytes: Uint8Array,
    mode: string,
    filter: string,
  ): void;
}

const MODES = ['ATTRIBUTES', 'TRIANGLES', 'INDICES'];
const FILTERS = ['NONE', 'OCTAHEDRAL', 'QUATERNION', 'EXPONENTIAL', 'COLOR'];

function isValidLayout(mode: string, filter: string, count: number, stride: number): boolean {
  if (mode !== 'ATTRIBUTES')
    return filter === 'NONE' && (stride === 2 || stride === 4) && (mode === 'INDICES' || count % 3 === 0);
  if (filter !== 'NONE' && filter !== 'EXPONENTIAL') return stride === 8 || (stride === 4 && filter !== 'QUATERNION');
  return stride > 0 && stride <= 256 && stride % 4 === 0;
}

/** Makes a compressed buffer view a plain one, and gives its content. */
export function decodeView(
  document: Document,
  decoder: MeshoptDecoder,
  view: Place,
  extension: Place,
  source: Uint8Array,
): Uint8Array {
  const { json, path } = extension;
  const choice = (key: string, value: unknown, names: string[]) =>
    names.find((name) => name === value) ?? document.fail(`${path}.${key}`, `it must be one of ${names.join(', ')}`);
  const [mode, filter] = [choice('mode', json.mode, MODES), choice('filter', json.filter ?? 'NONE', FILTERS)];
  const [count, stride] = [document.size(extension, 'count'), document.size(extension, 'byteStride')];
  const size = document.size(view, 'byteLength');
  if (!isValidLayout(mode, filter, count, stride))
    document.fail(path, `byteStride or count does not suit mode ${mode} with filter ${filter}`);
  if (count * stride !== size) document.fail(path, `count times byteStride is not the view's ${size} bytes`);
  document.spend(extension, size);
  const bytes = new Uint8Array(size);
  try {
    decoder.decodeGltfBuffer(bytes, count, stride, source, mode, filter);
  } catch {
    document.fail(path, 'the compressed data is damaged');
  }
  document.dropExtensions(view, MESHOPT);
  document.fill(view.json, bytes);
  return bytes;
}
