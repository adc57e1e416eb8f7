// The bytes of a file's buffers.
import type { Document, Place } from './document.js';

/** Has the library load a glTF document in the file's place, and gives the last file that it read for that. */
export type Probe = (gltf: object) => Promise<Uint8Array | undefined>;

/** The library has found it to be valid. */
function readDataUri(uri: string): Uint8Array {
  const comma = uri.indexOf(',');
  const plain = uri.slice(comma + 1).replace(/[^\0-\x7f]+/g, encodeURIComponent);
  let text = plain.replace(/%([\da-f]{2})/gi, (_, digits: string) => String.fromCharCode(parseInt(digits, 16)));
  if (/;base64$/i.test(uri.slice(0, comma)))
    text = atob(text.replace(/[\s=]/g, '').replaceAll('-', '+').replaceAll('_', '/'));
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

export class Buffers {
  readonly #read = new Map<number, Uint8Array>();

  constructor(
    readonly document: Document,
    readonly probe: Probe,
  ) {}

  /** The bytes that an object's `buffer`, `byteOffset` and `byteLength` name. */
  async range(place: Place): Promise<Uint8Array> {
    const { document } = this;
    const buffer = document.item(place, 'buffer', 'buffers');
    const index = document.size(place, 'buffer');
    const start = document.size(place, 'byteOffset', 0);
    const [end, size] = [start + document.size(place, 'byteLength'), document.size(buffer, 'byteLength')];
    if (end > size)
      document.fail(place.path, `byteOffset and byteLength reach byte ${end}, but ${buffer.path} has only ${size}`);
    if (!this.#read.has(index)) this.#read.set(index, await this.#fetch(buffer, index));
    const bytes = this.#read.get(index)!;
    if (bytes.length < size)
      document.fail(buffer.path, `byteLength is ${size}, but the data is cut short at ${bytes.length} bytes`);
    return bytes.subarray(start, end);
  }

  /** The library stays the one judge of a URI: it is given a model of one point, which lies in that buffer. */
  async #fetch({ json, path }: Place, index: number): Promise<Uint8Array> {
    const { document } = this;
    if ((json.uri ?? undefined) === undefined) {
      if (index === 0 && document.binary) return document.binary;
      document.fail(path, 'it has no uri, and there is no GLB binary chunk for it');
    }
    const file = await this.probe({
      asset: { version: '2.0' },
      buffers: [...Array(index).fill({ byteLength: 0 }), json],
      bufferViews: [{ buffer: index, byteLength: 3 }],
      accessors: [{ bufferView: 0, componentType: 5121, type: 'VEC3', count: 1 }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0 }, mode: 0 }] }],
      nodes: [{ mesh: 0 }],
    });
    return file ?? readDataUri(json.uri as string);
  }
}
