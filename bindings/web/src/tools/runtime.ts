import { SinewError } from '../error.js';
import { bind as bindTools } from '../generated/tools.js';
import type { Handle } from '../handle.js';
import { PosesRuntime } from '../poses/runtime.js';
import * as check from '../wasm/check.js';
import type { Wasm } from '../wasm/heap.js';

export class ToolsRuntime extends PosesRuntime {
  override readonly entryPoint: string = 'sinew/tools';
  override readonly clipTools: number;
  declare readonly c: PosesRuntime['c'] & ReturnType<typeof bindTools>;

  constructor(wasm: Wasm) {
    super(wasm);
    Object.assign(this.c, bindTools(wasm, this.heap));
    this.clipTools = wasm._sinew_motion_tools();
  }
}

/** The module that an argument lives in, which must be one that has the tools. */
export function toolsOf(value: unknown, type: { prototype: Handle; name: string }, name: string): ToolsRuntime {
  const { runtime } = check.instance(value, type, name);
  if (runtime instanceof ToolsRuntime) return runtime;
  throw new SinewError(
    'ARGUMENT',
    `${name} is from '${runtime.entryPoint}', which has no tools: import everything from 'sinew/tools'`,
  );
}
