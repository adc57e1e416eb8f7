// A project's graph and take within its cooked file, in a section that games pass over. See docs/cooked-format.md.
import { strFromU8, strToU8, unzlibSync, zlibSync } from 'fflate';
import { bodyOf, unfold } from './forms.js';
import { isObject, type Json } from './graph.js';
import type { Project, TakeJson } from './project.js';

export type SetUp = Pick<Project, 'graph' | 'take'>;

const TAG = 'edit';
const HEADER = { checksum: 8, version: 16, fileSize: 20, sectionCount: 24, size: 32 };
const ENTRY = { sectionSize: 4, checksum: 8, size: 16 };
const LARGEST_TEXT = 1 << 26;
/** A take's keys whose work is done by cooking, or whose files a cooked file does not hold. */
const SPENT = ['model', 'clips', 'scale', 'humanoid', 'nameMap', 'properties', 'attachments', 'lua'];

const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
const without = (object: Json, keys: string[]): Json =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));

function checksum(bytes: Uint8Array): bigint {
  const view = viewOf(bytes);
  let [sum, sumOfSums] = [1n, 0n];
  for (let at = 0; at < bytes.length; at += 4) sumOfSums += sum += BigInt(view.getUint32(at, true));
  return BigInt.asUintN(64, sum + sumOfSums * 0x9e3779b97f4a7c16n);
}

/** The part of a project that its cooked file keeps as text. The clips of other files are in the file already. */
export function setUpText({ graph, take }: SetUp): string {
  const body = without(bodyOf(graph), ['clips']);
  const script = take.script?.filter((command) => command.attachment === undefined);
  return JSON.stringify({
    graph: bodyOf(graph) === graph ? body : { ...graph, data: body },
    take: without({ ...take, script }, SPENT),
  });
}

export function withSetUp(file: Uint8Array, setUp: SetUp): Uint8Array {
  const text = strToU8(setUpText(setUp));
  const packed = zlibSync(text, { level: 9 });
  const section = new Uint8Array(8 + 4 * Math.ceil(packed.length / 4));
  [text.length, packed.length].forEach((size, index) => viewOf(section).setUint32(4 * index, size, true));
  section.set(packed, 8);

  const count = viewOf(file).getUint32(HEADER.sectionCount, true);
  const entry = HEADER.size + count * ENTRY.size;
  const result = new Uint8Array(file.length + ENTRY.size + section.length);
  const view = viewOf(result);
  result.set(file.subarray(0, entry));
  result.set(strToU8(TAG), entry);
  view.setUint32(entry + ENTRY.sectionSize, section.length, true);
  view.setBigUint64(entry + ENTRY.checksum, checksum(section), true);
  result.set(file.subarray(entry), entry + ENTRY.size);
  result.set(section, file.length + ENTRY.size);
  view.setUint32(HEADER.fileSize, result.length, true);
  view.setUint32(HEADER.sectionCount, count + 1, true);
  view.setBigUint64(HEADER.checksum, checksum(result.subarray(HEADER.version, entry + ENTRY.size)), true);
  return result;
}

function unpack(section: Uint8Array, sum: bigint): SetUp {
  const [textSize, packedSize] = [0, 4].map((at) => viewOf(section).getUint32(at, true));
  if (checksum(section) !== sum || textSize > LARGEST_TEXT) throw new Error();
  const text = unzlibSync(section.subarray(8, 8 + packedSize), { out: new Uint8Array(textSize) });
  const { graph, take } = JSON.parse(strFromU8(text)) as { graph: Json; take: TakeJson };
  unfold(graph);
  if (!(take.script ?? []).every(isObject) || typeof (take.graph ?? '') !== 'string') throw new Error();
  return { graph, take };
}

/** Of a file that the library has opened, which checks its table. Undefined if the editor did not cook it. */
export function setUpOf(file: Uint8Array): SetUp | undefined {
  const view = viewOf(file);
  const tableEnd = HEADER.size + view.getUint32(HEADER.sectionCount, true) * ENTRY.size;
  for (let entry = HEADER.size, start = tableEnd; entry < tableEnd; entry += ENTRY.size) {
    const section = file.subarray(start, (start += view.getUint32(entry + ENTRY.sectionSize, true)));
    if (strFromU8(file.subarray(entry, entry + TAG.length)) !== TAG) continue;
    try {
      return unpack(section, view.getBigUint64(entry + ENTRY.checksum, true));
    } catch {
      throw new Error('the copy of its graph for editing is damaged');
    }
  }
}
