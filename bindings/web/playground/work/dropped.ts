// Reads what a visitor drops or picks: files, folders and zip archives.
import { unzipSync } from 'fflate';
import { bodyOf } from '../document/forms.js';
import { isObject, type Json } from '../document/graph.js';
import { decode, read } from '../document/json.js';
import { folderOf, normalize } from '../document/paths.js';
import { reasons } from './tasks.js';

export interface Dropped {
  path: string;
  blob: Blob;
  kind: 'model' | 'take' | 'graph' | 'other';
  json?: Json;
  /** Why it cannot be used. */
  fault?: string;
}

export type Picked = [path: string, file: Blob];

/** As much as the library reads of one file. */
const LARGEST = 2 ** 30;
const MOST_FILES = 5000;

async function walk(entry: FileSystemEntry, found: Picked[]): Promise<void> {
  if (found.length >= MOST_FILES) throw new Error(`there are more than ${MOST_FILES} files; drop a smaller folder`);
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    found.push([entry.fullPath, file]);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const more = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch; (batch = await more()).length;) for (const each of batch) await walk(each, found);
}

/** Call it within the drop's event, after which the browser empties the transfer. */
export async function filesOfDrop({ items }: DataTransfer): Promise<Picked[]> {
  const entries = [...items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const found: Picked[] = [];
  for (const entry of entries) {
    if (entry instanceof File) found.push([entry.name, entry]);
    else if (entry) await walk(entry, found);
  }
  return found;
}

export const filesOfInput = ({ files }: HTMLInputElement): Picked[] =>
  [...(files ?? [])].map((file) => [file.webkitRelativePath || file.name, file]);

function classify(path: string, bytes: Uint8Array): Dropped {
  const file: Dropped = { path: normalize(path), blob: new Blob([bytes as BlobPart]), kind: 'other' };
  if (/\.(glb|gltf|vrm|fbx|bvh|sinew)$/i.test(path)) return { ...file, kind: 'model' };
  if (!/\.jsonc?$/i.test(path)) return file;
  try {
    const json = read(decode(bytes));
    if (!isObject(json)) return file;
    return { ...file, json, kind: typeof json.model === 'string' ? 'take' : bodyOf(json).layers ? 'graph' : 'other' };
  } catch (error) {
    return { ...file, fault: `it is not valid JSON: ${reasons(error)[0]}` };
  }
}

function unzip(path: string, bytes: Uint8Array): Dropped[] {
  let total = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }) => {
    if ((total += originalSize) > LARGEST) throw new Error('it holds more than 1 GiB');
    return !name.endsWith('/') && !name.startsWith('__MACOSX/');
  };
  return Object.entries(unzipSync(bytes, { filter })).map(([name, each]) => classify(folderOf(path) + name, each));
}

/** Copies each file at once, since a browser refuses to read one that has changed on the disk since. */
export async function readDropped(picked: Picked[]): Promise<Dropped[]> {
  const dropped: Dropped[] = [];
  for (const [path, file] of picked) {
    try {
      if (file.size > LARGEST) throw new Error('it is larger than 1 GiB');
      const bytes = new Uint8Array(await file.arrayBuffer());
      dropped.push(...(/\.zip$/i.test(path) ? unzip(path, bytes) : [classify(path, bytes)]));
    } catch (error) {
      const fault = `it cannot be read: ${reasons(error)[0]}`;
      dropped.push({ path: normalize(path), blob: new Blob(), kind: 'other', fault });
    }
  }
  return dropped;
}
