import { bind as bindStudio } from '../generated/studio.js';
import { ToolsRuntime } from '../tools/runtime.js';
import type { Wasm } from '../wasm/heap.js';

/** Emscripten's table of WebGL contexts. */
interface Contexts {
  registerContext(gl: WebGL2RenderingContext, settings: object): number;
  makeContextCurrent(context: number): void;
  deleteContext(context: number): void;
}

export class StudioRuntime extends ToolsRuntime {
  override readonly entryPoint = 'sinew/studio';
  declare readonly c: ToolsRuntime['c'] & ReturnType<typeof bindStudio>;
  readonly contexts: Contexts;

  constructor(wasm: Wasm) {
    super(wasm);
    Object.assign(this.c, bindStudio(wasm, this.heap));
    this.contexts = (wasm as Wasm & { GL: Contexts }).GL;
  }
}
