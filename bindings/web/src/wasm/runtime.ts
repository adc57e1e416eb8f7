// One running WebAssembly module, and the callbacks through which it reports and reads.
import { SinewError, type Problem, type WarningOptions } from '../error.js';
import { bind } from '../generated/core.js';
import * as t from '../generated/types.js';
import { readSource, type Source } from '../source.js';
// The studio has no use for it, but a file of its own would add more to the others' download than it saves there.
import './bare.js';
import * as check from './check.js';
import { Heap, type Wasm } from './heap.js';
import { unpack } from './unpack.js';
import { inJavaScriptTerms } from './wording.js';

/** The options that matter to the reader of an FBX or BVH file. */
export type ConversionSettings = Pick<
  t.sinew_load_options_in,
  'name' | 'scale' | 'skipMeshes' | 'skipImages' | 'allowOutside' | 'limits'
>;

export interface Conversion {
  glb: Uint8Array;
  warnings: Problem[];
}

/** What C can ask for during a load. */
export interface Host {
  /** Gives a file's bytes, or throws the reason why not. `namer` is the model that names it, if that was read too. */
  read(path: string, namer?: string): Uint8Array;
  /** Gives an FBX or BVH file as a GLB, if that is ready. */
  convert(bytes: Uint8Array, settings: ConversionSettings): Conversion | undefined;
}

type Told = t.sinew_decision_out & { reason: string };

export class Runtime {
  readonly entryPoint: string = 'sinew';
  readonly wasm: Wasm;
  readonly heap: Heap;
  /** The C API. */
  readonly c: ReturnType<typeof bind>;
  /** Passes problems to the running `collect`. */
  readonly reporter: t.sinew_reporter_in;
  /** For an animator's options: the address of `sinew_clip_mirror`, or 0 in a module without it. */
  readonly mirror: number;
  /** For a graph's context: `sinew_motion_tools()`, or 0. */
  readonly clipTools: number = 0;
  readonly #reader: t.sinew_file_reader_in;
  /** The paths of the files that C holds, by address. It holds a model, and no other file, while it reads more. */
  readonly #lent = new Map<number, string>();
  readonly #tell: number;
  #decisions: Told[] = [];
  #problems: Problem[] = [];
  #host: Host | undefined;

  constructor(wasm: Wasm) {
    this.wasm = wasm;
    this.heap = new Heap(wasm);
    this.c = bind(wasm, this.heap);
    const report = (_: number, address: number): void => {
      const problem = this.heap.read(t.sinew_problem, address) as Problem;
      this.#problems.push({ ...problem, message: inJavaScriptTerms(problem.message) });
    };
    const release = (_: number, bytes: number): void => {
      this.#lent.delete(bytes);
      wasm._free(bytes);
    };
    const tell = (animator: number, at: number): void => {
      const reason = this.reason((out) => wasm._sinew_decision_reason(out, animator, at));
      this.#decisions.push({ ...this.heap.read(t.sinew_decision, at), reason });
    };
    this.#tell = wasm.addFunction(tell, 'vii');
    this.reporter = { report: wasm.addFunction(report, 'vii') };
    this.mirror = wasm._mirror_function?.() ?? 0;
    this.#reader = {
      read: wasm.addFunction((_, path, bytes, count, error) => this.#lend(path, bytes, count, error), 'iiiiii'),
      release: wasm.addFunction(release, 'viii'),
    };
    wasm._set_converter?.(wasm.addFunction(this.#handOver.bind(this), 'iiiiii'));
  }

  /** Runs a call that was given `reporter`. The caller's code hears the warnings only once C has returned. */
  collect<T>({ onWarning }: WarningOptions, call: () => T): T {
    if (onWarning !== undefined && typeof onWarning !== 'function') check.refuse('onWarning', 'a function', onWarning);
    const problems: Problem[] = (this.#problems = []);
    let result: T;
    try {
      result = call();
    } catch (error) {
      if (error instanceof SinewError) error.problems = problems;
      throw error;
    }
    for (const problem of problems) onWarning?.(problem);
    return result;
  }

  /** The words of a call that returns a `sinew_reason`. */
  reason(call: (out: number) => void): string {
    return this.heap.scope(() => {
      const out = this.heap.temporary(t.sinew_reason.size);
      call(out);
      return this.heap.text(out)!;
    });
  }

  /** Runs a call that tells a callback of decisions. Its `user` must be the animator. */
  deciding(call: (tell: number) => void): Told[] {
    this.#decisions = [];
    call(this.#tell);
    return this.#decisions;
  }

  /** Runs a call whose files come from `host`. */
  reading<T>(host: Host, call: (reader: t.sinew_file_reader_in) => T): T {
    this.#host = host;
    try {
      return call(this.#reader);
    } finally {
      this.#host = undefined;
    }
  }

  /** The converter of handover.c. */
  #handOver(options: number, path: number, bytes: number, count: number, glb: number): number {
    const heap = this.heap;
    const { scale, skipMeshes, skipImages, allowOutside, limits } = heap.read(t.sinew_load_options, options);
    const settings = { name: heap.text(path), scale, skipMeshes, skipImages, allowOutside };
    const conversion = this.#host!.convert(heap.bytes(bytes, count), {
      ...settings,
      limits: limits ? heap.read(t.sinew_limits, limits) : null,
    });
    if (conversion && glb) {
      heap.bytes(glb, conversion.glb.length).set(conversion.glb);
      this.#problems.push(...conversion.warnings);
    }
    return conversion?.glb.length ?? 0;
  }

  /** An exception must not unwind through C, which would leak what it holds. */
  #lend(path: number, bytes: number, count: number, error: number): number {
    const heap = this.heap;
    try {
      const name = heap.text(path)!;
      const [namer] = this.#lent.values();
      const file = this.#host!.read(name, namer);
      const address = heap.allocate(file.length);
      this.#lent.set(address, name);
      heap.bytes(address, file.length).set(file);
      heap.setAddress(bytes, address);
      heap.setAddress(count, file.length);
      return 0;
    } catch (reason) {
      const offset = t.sinew_error.fields.message[0];
      heap.setText(error + offset, t.sinew_error.size - offset, reason instanceof Error ? reason.message : `${reason}`);
      return t.sinew_status.names.indexOf(reason instanceof SinewError ? reason.status : 'FILE');
    }
  }
}

type Glue = (settings: { wasmBinary: Uint8Array }) => Promise<Wasm>;

async function instantiate(glue: Glue, source: Source): Promise<Wasm> {
  const file = await readSource(source);
  const wasmBinary = await unpack(file);
  if (!wasmBinary.length) {
    const isWasm = file[0] === 0 && file[1] === 0x61;
    throw isWasm
      ? new SinewError('UNSUPPORTED', "sinew's module is damaged, or this engine lacks WebAssembly SIMD")
      : new SinewError('FILE', "what was read in place of sinew's .wasm file is not WebAssembly: give init() its URL");
  }
  return glue({ wasmBinary });
}

/** A function that starts a module once, and can be tried again after a failure. */
export function starter<R>(glue: Glue, home: URL, make: (wasm: Wasm) => R): (source?: Source) => Promise<R> {
  let started: Promise<R> | undefined;
  return (source = home) =>
    (started ??= instantiate(glue, source).then(make, (error: unknown) => {
      started = undefined;
      throw error;
    }));
}
