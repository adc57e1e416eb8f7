// A module's memory: copies JavaScript values in as C types, and reads them back.
import { SinewError, type Status } from '../error.js';
import { sinew_error, sinew_status } from '../generated/types.js';
import * as check from './check.js';
import { inJavaScriptTerms } from './wording.js';

/** A running module, in the shape that Emscripten's glue gives. Its views are replaced whenever the memory grows. */
export interface Wasm {
  [exported: `_${string}`]: (...numbers: number[]) => number;
  HEAPU8: Uint8Array;
  HEAP32: Int32Array;
  HEAPU32: Uint32Array;
  HEAPF32: Float32Array;
  HEAPF64: Float64Array;
  addFunction(callback: (...numbers: number[]) => number | void, signature: string): number;
}

export interface Struct<In = never, Out = unknown> {
  size: number;
  /** Whether it starts with its own size. */
  sized?: boolean;
  fields: Record<string, [offset: number, type: Type]>;
  /** Never set: it carries the types. */
  convert?: (value: In) => Out;
}

interface Enum {
  names: readonly string[];
}

type Scalar = 'byte' | 'bool' | 'int' | 'unsigned' | 'float' | 'double' | 'string';
type Type = Scalar | Enum | Struct | { pointer: Type } | { array: Type; length: number };

const SCRATCH_BYTES = 1 << 16;
const MAX_BYTES = 2 ** 31;
const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

function sizeOf(type: Type): number {
  if (typeof type === 'string') return type === 'double' ? 8 : type === 'byte' || type === 'bool' ? 1 : 4;
  return 'size' in type ? type.size : 'array' in type ? type.length * sizeOf(type.array) : 4;
}

export class Heap {
  /** The `sinew_error` that every call shares. */
  readonly error: number;
  /** Room for a call's result of up to 16 floats, to be copied out at once. */
  readonly result: number;
  readonly #wasm: Wasm;
  readonly #scratch: number;
  /** Temporaries come from the scratch block, and from malloc when that is full. Each takes at least 8 of `#used`. */
  #used = 0;
  readonly #spilled: { mark: number; address: number }[] = [];

  constructor(wasm: Wasm) {
    this.#wasm = wasm;
    this.error = this.allocate(sinew_error.size);
    this.result = this.allocate(4 * 16);
    this.#scratch = this.allocate(SCRATCH_BYTES);
  }

  allocate(size: number): number {
    const address = size < MAX_BYTES ? this.#wasm._malloc(size || 1) : 0;
    if (!address) throw new SinewError('MEMORY', `out of memory for ${size} bytes; WebAssembly has 2 GiB in all`);
    return address;
  }

  /** A block that lasts until the enclosing scope, or the release of an earlier mark. */
  temporary(size: number): number {
    const mark = this.#used;
    const padded = Math.ceil((size || 1) / 8) * 8;
    if (mark + padded <= SCRATCH_BYTES) {
      this.#used += padded;
      return this.#scratch + mark;
    }
    const address = this.allocate(size);
    this.#spilled.push({ mark, address });
    this.#used += 8;
    return address;
  }

  mark(): number {
    return this.#used;
  }

  release(mark: number): void {
    const spilled = this.#spilled;
    while (spilled.length && spilled[spilled.length - 1].mark >= mark) this.#wasm._free(spilled.pop()!.address);
    this.#used = mark;
  }

  scope<T>(work: () => T): T {
    const mark = this.#used;
    try {
      return work();
    } finally {
      this.release(mark);
    }
  }

  succeed(status: number): void {
    if (status) this.#throw();
  }

  found(index: number): number {
    return index < 0 ? this.#throw() : index;
  }

  #throw(): never {
    const status = sinew_status.names[this.address(this.error)] as Status;
    throw new SinewError(status, inJavaScriptTerms(this.text(this.error + sinew_error.fields.message[0])!));
  }

  constant(type: Enum, value: unknown, name: string): number {
    const index = type.names.indexOf(value as string);
    return index >= 0 ? index : check.refuse(name, `one of ${type.names.join(', ')}`, value);
  }

  /** A list of names, as a bit for each. */
  flags(type: Enum, values: readonly unknown[], name: string): number {
    let bits = 0;
    check.list(values, name);
    for (let i = 0; i < values.length; i++) {
      const bit = type.names.indexOf(values[i] as string);
      bits |= 1 << (bit >= 0 ? bit : check.refuse(`each of ${name}`, `one of ${type.names.join(', ')}`, values[i]));
    }
    return bits;
  }

  /** A temporary C string, or NULL. */
  string(value: unknown, name: string): number {
    if (value === null || value === undefined) return 0;
    if (typeof value !== 'string') return check.refuse(name, 'a string', value);
    if (value.includes('\0')) return check.refuse(name, 'free of U+0000', value);
    const address = this.temporary(3 * value.length + 1);
    this.setText(address, 3 * value.length + 1, value);
    return address;
  }

  setText(address: number, capacity: number, text: string): void {
    const { written } = encoder.encodeInto(text, this.bytes(address, capacity - 1));
    this.#wasm.HEAPU8[address + written] = 0;
  }

  /** A temporary copy of an array or of one struct, or NULL. */
  copy(type: Type, value: unknown, name: string): number {
    if (value === null || value === undefined) return 0;
    const single = typeof type === 'object' && !check.isList(value);
    const length = single ? 1 : check.list(value as unknown[], name).length;
    const address = this.temporary(length * sizeOf(type));
    this.#write(single ? type : { array: type, length }, address, value, name);
    return address;
  }

  /** As `copy` for floats, without garbage. */
  copyFloats(values: ArrayLike<number>, name: string): number {
    const { length } = check.list(values, name);
    const address = this.temporary(4 * length);
    if (!(values instanceof Float32Array))
      for (let i = 0; i < length; i++) if (typeof values[i] !== 'number') check.double(values[i], `${name}[${i}]`);
    this.#wasm.HEAPF32.set(values, address >> 2);
    return address;
  }

  /** Floats of the module's, in `out` or a new array. A view to copy from would be garbage. */
  copyOut(address: number, count: number, out: Float32Array | undefined): Float32Array {
    const result = check.output(out, count);
    const floats = this.#wasm.HEAPF32;
    for (let i = 0; i < count; i++) result[i] = floats[(address >> 2) + i];
    return result;
  }

  #write(type: Type, address: number, value: unknown, name: string): void {
    const wasm = this.#wasm;
    if (type === 'float') wasm.HEAPF32[address >> 2] = check.double(value, name);
    else if (type === 'double') wasm.HEAPF64[address >> 3] = check.double(value, name);
    else if (type === 'bool') wasm.HEAPU8[address] = check.bool(value, name);
    else if (type === 'byte') wasm.HEAPU8[address] = check.int(value, name);
    else if (type === 'string') this.setAddress(address, this.string(value, name));
    else if (typeof type === 'string') this.setAddress(address, check[type](value, name));
    else if ('names' in type) this.setAddress(address, this.constant(type, value, name));
    else if ('pointer' in type) this.setAddress(address, this.copy(type.pointer, value, name));
    else if ('array' in type) this.#writeArray(type.array, address, check.list(value as [], name, type.length), name);
    else this.#writeStruct(type, address, value as Record<string, unknown>, name);
  }

  #writeArray(type: Type, address: number, values: ArrayLike<unknown>, name: string): void {
    if (type === 'byte' && values instanceof Uint8Array) return this.#wasm.HEAPU8.set(values, address);
    if (type === 'float' && values instanceof Float32Array) return this.#wasm.HEAPF32.set(values, address >> 2);
    if (type === 'unsigned' && values instanceof Uint32Array) return this.#wasm.HEAPU32.set(values, address >> 2);
    const size = sizeOf(type);
    for (let i = 0; i < values.length; i++) this.#write(type, address + i * size, values[i], `${name}[${i}]`);
  }

  #writeStruct(type: Struct, address: number, value: Record<string, unknown>, name: string): void {
    check.keys(value, Object.keys(type.fields), name);
    this.bytes(address, type.size).fill(0);
    if (type.sized) this.setAddress(address, type.size);
    for (const [key, member] of Object.entries(value)) {
      if (member !== undefined) this.#write(type.fields[key][1], address + type.fields[key][0], member, key);
    }
  }

  /** A struct as an object, with its strings decoded and its other pointers as addresses. */
  read<Out>(type: Struct<never, Out>, address: number): Out {
    const members = Object.entries(type.fields).map(([key, [at, field]]) => [key, this.#read(field, address + at)]);
    return Object.fromEntries(members) as Out;
  }

  #read(type: Type, address: number): unknown {
    const wasm = this.#wasm;
    if (type === 'float') return wasm.HEAPF32[address >> 2];
    if (type === 'double') return wasm.HEAPF64[address >> 3];
    if (type === 'int') return wasm.HEAP32[address >> 2];
    if (type === 'bool') return wasm.HEAPU8[address] !== 0;
    if (type === 'byte') return wasm.HEAPU8[address];
    if (type === 'string') return this.text(this.address(address));
    if (type === 'unsigned' || 'pointer' in type) return this.address(address);
    if ('names' in type) return type.names[this.address(address)];
    if ('array' in type) return times(type.length, (i) => this.#read(type.array, address + i * sizeOf(type.array)));
    return this.read(type, address);
  }

  /** The pointer or size that is stored at an address. */
  address(address: number): number {
    return this.#wasm.HEAPU32[address >> 2];
  }

  setAddress(address: number, value: number): void {
    this.#wasm.HEAPU32[address >> 2] = value;
  }

  text(address: number): string | null {
    const bytes = this.#wasm.HEAPU8;
    return address ? decoder.decode(bytes.subarray(address, bytes.indexOf(0, address))) : null;
  }

  // The next allocation may empty these views, so none is kept or given to the package's users.

  bytes(address: number, count: number): Uint8Array {
    return this.#wasm.HEAPU8.subarray(address, address + count);
  }

  floats(address: number, count: number): Float32Array {
    return this.#wasm.HEAPF32.subarray(address >> 2, (address >> 2) + count);
  }

  words(address: number, count: number): Uint32Array {
    return this.#wasm.HEAPU32.subarray(address >> 2, (address >> 2) + count);
  }

  /** Has a C function write `count` floats, and returns them in `out` or a new array. */
  receive(count: number, out: Float32Array | undefined, fill: (address: number) => void): Float32Array {
    const result = check.output(out, count);
    return this.scope(() => {
      const address = this.temporary(4 * count);
      fill(address);
      result.set(this.floats(address, count));
      return result;
    });
  }
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
