// Starts the core's module, which needs so little that it goes without Emscripten's glue.
import { decimalImports } from './decimals.js';
import type { Wasm } from './heap.js';

const PAGE_BYTES = 1 << 16;
/** Growing copies nothing, but replaces every view, so it takes this much more than it needs. */
const HEADROOM = 1.2;

/** A table holds only a module's functions, so this passes a callback through a module that exports what it imports. */
function toTableEntry(callback: (...numbers: number[]) => number | void, signature: string): WebAssembly.ExportValue {
  const integers = (count: number) => [count, ...Array<number>(count).fill(0x7f)];
  const types = [1, 0x60, ...integers(signature.length - 1), ...integers(signature[0] === 'v' ? 0 : 1)];
  const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const [imports, exports] = [
    [1, 1, 0x66, 1, 0x66, 0, 0], // f.f
    [1, 1, 0x66, 0, 0], // f
  ];
  const bytes = [...header, 1, types.length, ...types, 2, imports.length, ...imports, 7, exports.length, ...exports];
  return new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(bytes)), { f: { f: callback } }).exports.f;
}

export async function startBare({ wasmBinary }: { wasmBinary: Uint8Array }): Promise<Wasm> {
  const views = ({ buffer }: WebAssembly.Memory) => ({
    HEAPU8: new Uint8Array(buffer),
    HEAP32: new Int32Array(buffer),
    HEAPU32: new Uint32Array(buffer),
    HEAPF32: new Float32Array(buffer),
    HEAPF64: new Float64Array(buffer),
  });
  const growTo = (size: number): boolean => {
    try {
      memory.grow(Math.ceil((size - memory.buffer.byteLength) / PAGE_BYTES));
    } catch {
      return false;
    }
    Object.assign(wasm, views(memory));
    return true;
  };
  const env = {
    ...decimalImports(() => wasm.HEAPU8),
    logarithm: Math.log,
    emscripten_resize_heap: (size: number) => growTo(HEADROOM * (size >>> 0)) || growTo(size >>> 0),
  };
  const { exports } = (await WebAssembly.instantiate(wasmBinary as BufferSource, { env })).instance;
  const memory = exports.memory as WebAssembly.Memory;
  const table = exports.__indirect_function_table as WebAssembly.Table;
  const wasm: Wasm = {
    ...views(memory),
    addFunction(callback, signature) {
      const index = table.grow(1);
      table.set(index, toTableEntry(callback, signature));
      return index;
    },
    ...Object.fromEntries(Object.entries(exports).map(([name, value]) => [`_${name}`, value])),
  };
  wasm.___wasm_call_ctors();
  return wasm;
}
