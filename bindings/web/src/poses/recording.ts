import { Animator } from '../animator.js';
import { SinewError } from '../error.js';
import { freeing, Handle } from '../handle.js';
import { toJson } from '../json.js';
import * as check from '../wasm/check.js';
import { posesOf, type PosesRuntime } from './runtime.js';

/** The paths are only written into the take, and are relative to it. */
export interface RecordOptions {
  /** The model's file, or the one that `cookRecording` will be saved as. */
  model: string;
  graph?: string;
  /** More of the take's keys, such as `clips`. */
  keys?: object;
  /** Bytes of text, all taken at the start: 16 MiB by default. */
  limit?: number;
}

/** Experimental: the calls that change an animator, as a take that `sinew view` and the playground replay. */
export class Recording extends Handle {
  /** @internal */
  static override readonly name = 'Recording';

  /** Starts to record, from the state that the animator is in. */
  constructor(animator: Animator, options: RecordOptions) {
    const runtime = posesOf(check.instance(animator, Animator, 'animator'), 'animator');
    const { keys, ...others } = check.keys(options, ['model', 'graph', 'keys', 'limit']);
    const described = { ...others, keys: keys === undefined ? null : toJson(check.object(keys, 'keys'), 'keys') };
    const address = runtime.c.sinew_recording_start(animator.address, described);
    super(runtime, address, freeing(runtime.c.sinew_recording_destroy, address));
  }

  /** Stops, and keeps what has been recorded. Disposing of the animator does the same. */
  stop(): void {
    (this.runtime as PosesRuntime).c.sinew_recording_stop(this.address);
  }

  /** The number of updates and advances so far. */
  get frameCount(): number {
    return (this.runtime as PosesRuntime).c.sinew_recording_frame_count(this.address);
  }

  /** Why it has stopped by itself: `LIMIT` when it was full, or `UNSUPPORTED` at a call that a take cannot say. */
  get fault(): SinewError | null {
    try {
      (this.runtime as PosesRuntime).c.sinew_recording_check(this.address);
      return null;
    } catch (error) {
      if (error instanceof SinewError && !this.disposed) return error;
      throw error;
    }
  }

  /** The take's text so far. It throws any `fault`, unless `partial` asks for what came before that. */
  take(options: { partial?: boolean } = {}): string {
    const { partial = false } = check.keys(options, ['partial']);
    const { heap, wasm } = this.runtime;
    const status = wasm._sinew_recording_take(this.address, heap.result, 0, heap.error);
    if (!check.bool(partial, 'partial')) heap.succeed(status);
    return heap.text(heap.address(heap.result))!;
  }
}
