import { SinewError } from '../error.js';
import type { bind as bindCore } from '../generated/core.js';
import { bind as bindPoses } from '../generated/poses.js';
import type { Wasm } from '../wasm/heap.js';
import { Runtime } from '../wasm/runtime.js';

export class PosesRuntime extends Runtime {
  override readonly entryPoint: string = 'sinew/full';
  declare readonly c: ReturnType<typeof bindCore> & ReturnType<typeof bindPoses>;

  constructor(wasm: Wasm) {
    super(wasm);
    Object.assign(this.c, bindPoses(wasm, this.heap));
  }
}

/** The module that an argument lives in, which must not be the core. */
export function posesOf({ runtime }: { runtime: Runtime }, name: string): PosesRuntime {
  if (runtime instanceof PosesRuntime) return runtime;
  throw new SinewError('ARGUMENT', `${name} is from 'sinew', which lacks this: import everything from 'sinew/full'`);
}
