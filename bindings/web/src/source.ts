// Where bytes come from: the caller, the network or, in Node, the file system.
import { SinewError } from './error.js';
import * as check from './wasm/check.js';

/** A file's content. */
export type Bytes = ArrayBuffer | ArrayBufferView;

/** A file: its content, or where it is. A string is a URL, or in Node a path unless it starts with `http(s)://`. */
export type Source = Bytes | Blob | URL | string;

/** The files that a model names, by their paths from its folder, or a function that finds them. */
export type Files =
  Readonly<Record<string, Source>> | ((path: string) => Source | undefined | Promise<Source | undefined>);

const inNode = typeof process === 'object' && typeof process.versions?.node === 'string' && !('document' in globalThis);

/** Imports one of Node's modules where bundlers do not see it. */
const builtIn = <T>(name: string): Promise<T> => import(/* webpackIgnore: true */ /* @vite-ignore */ `node:${name}`);
const fileSystem = () => builtIn<typeof import('node:fs/promises')>('fs/promises');

async function locate(source: Source): Promise<URL | undefined> {
  if (typeof source !== 'string') return source instanceof URL ? source : undefined;
  if (inNode && !/^(https?|file):\/\//i.test(source)) {
    return (await builtIn<typeof import('node:url')>('url')).pathToFileURL(source);
  }
  try {
    return new URL(source, globalThis.document?.baseURI ?? globalThis.location?.href);
  } catch {
    return check.refuse('the address', 'a valid URL', source);
  }
}

const onDisk = (url: URL) => inNode && url.protocol === 'file:';

async function readDisk(url: URL): Promise<Uint8Array> {
  const { stat, readFile } = await fileSystem();
  // A pipe or a device might never end.
  if (!(await stat(url)).isFile()) throw new Error('it is not a regular file');
  return readFile(url);
}

async function download(url: URL): Promise<Uint8Array> {
  if (onDisk(url)) return readDisk(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
  return new Uint8Array(await response.arrayBuffer());
}

/** @internal */
export function toBytes(value: unknown): Uint8Array | undefined {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return value instanceof ArrayBuffer ? new Uint8Array(value) : undefined;
}

async function read(source: Source): Promise<Uint8Array> {
  const url = await locate(source);
  if (url) return download(url);
  if (source instanceof Blob) return new Uint8Array(await source.arrayBuffer());
  return toBytes(source) ?? check.refuse('a file', 'bytes, a Blob, a URL or a path', source);
}

/** @internal */
export async function readSource(source: Source): Promise<Uint8Array> {
  try {
    return await read(source);
  } catch (error) {
    if (error instanceof SinewError) throw error;
    const name = source instanceof Blob ? 'the file' : JSON.stringify(source);
    throw new SinewError('FILE', `cannot read ${name}: ${(error as Error).message}`);
  }
}

async function refuseLinkOut(file: URL, folder: URL): Promise<void> {
  const { realpath } = await fileSystem();
  const { relative, sep, isAbsolute } = await builtIn<typeof import('node:path')>('path');
  const way = relative(await realpath(folder), await realpath(file));
  if (way.split(sep)[0] === '..' || isAbsolute(way)) {
    throw new Error("a link leads out of the model's folder; to permit that, set the option allowOutside");
  }
}

function nameOf(source: Source, url: URL | undefined): string | undefined {
  if (!url) return source instanceof Blob ? (source as Partial<File>).name : undefined;
  if (!url.pathname.startsWith('/')) return undefined;
  const name = url.pathname.slice(url.pathname.lastIndexOf('/') + 1);
  try {
    return decodeURIComponent(name).replace(/[/\\]/g, '_');
  } catch {
    return name;
  }
}

/** Escaped and kept relative, no path can name another host. Only a disk has absolute paths. */
async function resolve(path: string, base: URL): Promise<URL> {
  if (onDisk(base) && /^(\/|[a-z]:\/)(?!\/)/i.test(path)) return (await locate(path))!;
  return new URL(`./${path.split('/').map(encodeURIComponent).join('/')}`, base);
}

/**
 * @internal A file with the means to get those that it names: from `files`, or else from beside it. A file that is
 * fetched with the path of a `model` may not lead out of that model's folder by a link.
 */
export async function openSource(source: Source, files: Files | undefined) {
  if (files !== undefined && typeof files !== 'function') check.object(files, 'files');
  const url = await locate(source);
  const fetchFile = async (path: string, model?: string): Promise<Uint8Array> => {
    if (files) {
      const file = typeof files === 'function' ? await files(path) : Object.hasOwn(files, path) ? files[path] : null;
      if (file === undefined || file === null) throw new Error('it is not among the files given');
      return read(file);
    }
    if (!url?.pathname.startsWith('/')) throw new Error('give it in the option "files"');
    const beside = await resolve(path, url);
    if (onDisk(url) && model !== undefined) await refuseLinkOut(beside, new URL('.', await resolve(model, url)));
    return download(beside);
  };
  return { name: nameOf(source, url), bytes: await readSource(source), fetchFile };
}
