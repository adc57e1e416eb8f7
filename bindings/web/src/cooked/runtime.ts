// Stands in for the parsers that this module lacks. Masks are small enough to read here; a graph has to be cooked.
import { SinewError } from '../error.js';
import { bind as bindCooked } from '../generated/cooked.js';
import type { sinew_mask_entry_in } from '../generated/types.js';
import type { MaskData, MaskEntry } from '../mask.js';
import { PosesRuntime } from '../poses/runtime.js';
import * as check from '../wasm/check.js';
import type { Wasm } from '../wasm/heap.js';

/** None for an entry that covers nothing. */
function describeEntry([path, entry]: [string, MaskEntry]): sinew_mask_entry_in[] {
  if (typeof entry === 'boolean') return entry ? [{ path }] : [];
  check.keys(entry, ['value', 'children', 'weight', 'targets'], `the mask's entry ${JSON.stringify(path)}`);
  const { value = true, children = false, weight = 1, targets } = entry;
  const keys = Array.from(check.list(targets ?? [], 'targets'));
  const targetNames = keys.filter((key) => typeof key === 'string');
  const targetIndices = keys.filter((key) => typeof key !== 'string');
  const lists = {
    targetNames,
    targetNameCount: targetNames.length,
    targetIndices,
    targetIndexCount: targetIndices.length,
  };
  const covers = check.bool(value, 'value') || children;
  return covers ? [{ path, children, weight, weighted: weight !== 1, targetsOnly: !!targets, ...lists }] : [];
}

function parseMask(text: Uint8Array): MaskData {
  try {
    return JSON.parse(new TextDecoder().decode(text));
  } catch (error) {
    throw new SinewError('DATA', `mask: ${(error as Error).message}; 'sinew/cooked' reads only strict JSON`);
  }
}

export class CookedRuntime extends PosesRuntime {
  override readonly entryPoint = 'sinew/cooked';
  declare readonly c: PosesRuntime['c'] & ReturnType<typeof bindCooked>;

  constructor(wasm: Wasm) {
    super(wasm);
    const c = Object.assign(this.c, bindCooked(wasm, this.heap));
    c.sinew_graph_load_memory = () => {
      throw new SinewError(
        'UNSUPPORTED',
        "'sinew/cooked' cannot read a graph: cook it with the model, or import 'sinew'",
      );
    };
    c.sinew_recording_start = () => {
      throw new SinewError('UNSUPPORTED', "'sinew/cooked' cannot record: import everything from 'sinew/full'");
    };
    c.sinew_mask_load_memory = (text, _, rig, paths) => {
      const data = parseMask(text as Uint8Array);
      check.object(data, 'the mask');
      const entries = Object.entries(data).flatMap(describeEntry);
      return c.sinew_mask_create(rig, entries, entries.length, { ...paths, reporter: this.reporter });
    };
  }
}
