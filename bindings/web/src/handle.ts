/// <reference lib="esnext.disposable" preserve="true" />
import { SinewError } from './error.js';
import * as check from './wasm/check.js';
import type { Runtime } from './wasm/runtime.js';

const forgotten = new FinalizationRegistry<() => void>((free) => free());

/**
 * Something that holds WebAssembly memory. The garbage collector frees it in the end, but cannot see its size, so
 * dispose of what you are done with. Whatever uses a model, clip, graph or mask goes on working after its disposal.
 */
export abstract class Handle {
  readonly #runtime: Runtime;
  #address: number;
  readonly #keeper: Handle | (() => void);

  /** @internal `keeper` is the object that this one is borrowed from, or a function that frees it. */
  constructor(runtime: Runtime, address: number, keeper: Handle | (() => void)) {
    this.#runtime = runtime;
    this.#address = address;
    this.#keeper = keeper;
    if (typeof keeper === 'function') forgotten.register(this, keeper, this);
  }

  /** Whether it has been disposed of, after which its methods throw. */
  get disposed(): boolean {
    return !this.#address || (typeof this.#keeper !== 'function' && this.#keeper.disposed);
  }

  /** Frees it now. Doing so again, or to something that belongs to another object, does nothing. */
  dispose(): void {
    if (!this.#address || typeof this.#keeper !== 'function') return;
    forgotten.unregister(this);
    this.#address = 0;
    this.#keeper();
  }

  /** For `using`. */
  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal */
  get address(): number {
    if (this.disposed) throw new SinewError('ARGUMENT', `this ${this.constructor.name} has been disposed of`);
    return this.#address;
  }

  /** @internal Not a field, or JSON.stringify and loggers would walk the whole memory. */
  get runtime(): Runtime {
    return this.#runtime;
  }

  /** @internal */
  get c(): Runtime['c'] {
    return this.runtime.c;
  }
}

/** @internal The address of an argument, which must be alive, of the right class, and in the same module's memory. */
export function addressOf(runtime: Runtime, value: unknown, type: { prototype: Handle; name: string }, name: string) {
  const handle = check.instance(value, type, name);
  requireModule(runtime, handle, name);
  return handle.address;
}

/** @internal */
export function requireModule(runtime: Runtime, handle: Handle, name: string): void {
  if (handle.runtime === runtime) return;
  const [one, other] = [handle.runtime.entryPoint, runtime.entryPoint].sort();
  throw new SinewError('ARGUMENT', `${name} cannot pass between '${one}' and '${other}': import all from one`);
}

/** @internal A keeper that holds on to the address only. One that held its handle would keep it from the collector. */
export function freeing(free: (address: number) => void, address: number): () => void {
  return () => free(address);
}

/** @internal A keeper for what holds only a rig in C, but has a pose that is asked for vertices too. */
export function keepingModel(
  { c }: Runtime,
  free: (address: number) => void,
  address: number,
  model: number,
): () => void {
  c.sinew_model_retain(model);
  return () => {
    free(address);
    c.sinew_model_release(model);
  };
}
