// A glTF file that is being rewritten. Nothing in it has been checked but its syntax and its depth.
import { SinewError, type Status } from '../error.js';

export type Fields = Record<string, unknown>;

/** An object in the file, and the path to it for messages. */
export interface Place {
  json: Fields;
  path: string;
}

const GLB = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;
const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/.source;
const COMMENTS = new RegExp(`(${STRING})|//.*|/\\*[^]*?\\*/`, 'g');
const LAST_COMMAS = new RegExp(`(${STRING})|,(?=\\s*[\\]}])`, 'g');

const padded = (size: number) => 4 * Math.ceil(size / 4);
const isObject = (value: unknown): value is Fields => !!value && typeof value === 'object' && !Array.isArray(value);
const pathTo = ({ path }: Place, key: string) => (path ? `${path}.${key}` : key);

/** As leniently as the library does. */
function parse(bytes: Uint8Array): unknown {
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  const text = new TextDecoder(encoding).decode(bytes);
  try {
    return JSON.parse(text);
  } catch {
    return JSON.parse(text.replace(COMMENTS, '$1').replace(LAST_COMMAS, '$1'));
  }
}

function unwrap(file: Uint8Array): { text: Uint8Array; binary?: Uint8Array } {
  const words = new DataView(file.buffer, file.byteOffset, file.byteLength);
  if (words.getUint32(0, true) !== GLB) return { text: file };
  const chunks = new Map<number, Uint8Array>();
  for (let at = 12; at + 8 <= words.getUint32(8, true); at += 8 + words.getUint32(at, true)) {
    const type = words.getUint32(at + 4, true);
    if (!chunks.has(type)) chunks.set(type, file.subarray(at + 8, at + 8 + words.getUint32(at, true)));
    if (type === BINARY_CHUNK) break;
  }
  const text = chunks.get(JSON_CHUNK)!;
  let end = text.length;
  while (end && !text[end - 1]) end--;
  return { text: text.subarray(0, end), binary: chunks.get(BINARY_CHUNK) };
}

export class Document {
  readonly root: Place;
  /** A GLB's own buffer. */
  readonly binary: Uint8Array | undefined;
  readonly #added: { view: Fields; bytes: Uint8Array }[] = [];
  #spent = 0;

  /** It throws if the file is not JSON, nor a GLB. */
  constructor(
    file: Uint8Array,
    readonly name: string | undefined,
    readonly memoryBytes: number,
  ) {
    const { text, binary } = unwrap(file);
    this.root = { json: parse(text) as Fields, path: '' };
    this.binary = binary;
  }

  fail(path: string, text: string, status: Status = 'DATA', cause?: unknown): never {
    const message = [this.name, path, text].filter(Boolean).join(': ');
    const error = new SinewError(status, message);
    error.problems = [{ severity: 'ERROR', message, file: this.name ?? null, line: 0, column: 0 }];
    throw cause ? Object.assign(error, { cause }) : error;
  }

  /** Counts memory against the limit, before it is taken. */
  spend({ path }: Place, bytes: number): void {
    if ((this.#spent += bytes) <= this.memoryBytes) return;
    const limit = this.memoryBytes % 2 ** 20 ? `${this.memoryBytes} bytes` : `${this.memoryBytes / 2 ** 20} MiB`;
    this.fail(path, `decoding it is past the memory limit of ${limit} (the option limits.memoryBytes)`, 'LIMIT');
  }

  object(place: Place | undefined, key: string): Place | undefined {
    const json = place?.json[key] ?? undefined;
    if (!place || json === undefined) return undefined;
    return isObject(json) ? { json, path: pathTo(place, key) } : this.fail(pathTo(place, key), 'it must be an object');
  }

  extension(place: Place, name: string): Place | undefined {
    return this.object(this.object(place, 'extensions'), name);
  }

  dropExtensions(place: Place, names: string[]): void {
    const extensions = this.object(place, 'extensions')?.json ?? {};
    for (const name of names) delete extensions[name];
    if (!Object.keys(extensions).length) delete place.json.extensions;
  }

  #array(place: Place, key: string): unknown[] {
    const items = place.json[key] ?? [];
    return Array.isArray(items) ? items : this.fail(pathTo(place, key), 'it must be an array');
  }

  #element(json: unknown, path: string): Place {
    return isObject(json) ? { json, path } : this.fail(path, 'it must be an object');
  }

  list(place: Place, key: string): Place[] {
    return this.#array(place, key).map((json, i) => this.#element(json, `${pathTo(place, key)}[${i}]`));
  }

  size(place: Place, key: string, absent?: number): number {
    const value = place.json[key] ?? absent;
    if (typeof value === 'number' && Number.isSafeInteger(value) && value >= 0) return value;
    return this.fail(
      pathTo(place, key),
      value === undefined ? 'it is missing' : 'it must be a whole number, 0 or more',
    );
  }

  /** What a field's index finds in one of the file's lists. */
  item(place: Place, key: string, list: string): Place {
    const [index, items] = [this.size(place, key), this.#array(this.root, list)];
    if (index >= items.length) this.fail(pathTo(place, key), `there is no ${list}[${index}]`);
    return this.#element(items[index], `${list}[${index}]`);
  }

  /** Gives the new item's index. */
  append(list: string, item: Fields): number {
    return (this.root.json[list] = this.#array(this.root, list)).push(item) - 1;
  }

  /** Makes some bytes the content of a buffer view. */
  fill(view: Fields, bytes: Uint8Array): Fields {
    this.#added.push({ view, bytes });
    return view;
  }

  /** The file as a GLB, with the new content at the end of its own buffer. It ends the work. */
  toGlb(): Uint8Array {
    const [first] = this.list(this.root, 'buffers');
    const hasOwn = first && this.binary && (first.json.uri ?? undefined) === undefined;
    const own = hasOwn ? this.binary.subarray(0, this.size(first, 'byteLength')) : new Uint8Array();
    const views = this.list(this.root, 'bufferViews');
    if (first && !hasOwn) {
      // Only the first buffer can be a GLB's own.
      const moved = this.append('buffers', first.json);
      for (const { json } of views) if (json.buffer === 0) json.buffer = moved;
    }
    let size = padded(own.length);
    for (const { view, bytes } of this.#added) {
      Object.assign(view, { buffer: 0, byteOffset: size, byteLength: bytes.length });
      size += padded(bytes.length);
    }
    if (first) this.#array(this.root, 'buffers')[0] = { byteLength: size };

    const text = new TextEncoder().encode(JSON.stringify(this.root.json));
    const start = 28 + padded(text.length);
    const glb = new Uint8Array(start + size).fill(0x20, 20, start);
    new Uint32Array(glb.buffer, 0, 5).set([GLB, 2, glb.length, start - 28, JSON_CHUNK]);
    glb.set(text, 20);
    new Uint32Array(glb.buffer, start - 8, 2).set([size, BINARY_CHUNK]);
    glb.set(own, start);
    for (const { view, bytes } of this.#added) glb.set(bytes, start + (view.byteOffset as number));
    return glb;
  }
}
