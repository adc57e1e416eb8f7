import { Animator } from '../animator.js';
import { addressOf, Handle } from '../handle.js';
import { Mask } from '../mask.js';
import { Model } from '../model.js';
import * as check from '../wasm/check.js';
import { posesOf, type PosesRuntime } from './runtime.js';

export interface ThrottleOptions {
  /** Poses a frame, which the members share by their importances. With 0, each is posed every `1 / importance` frames. */
  budget?: number;
  /** The most frames between a seen member's poses: 15 by default, at most 60. */
  longestInterval?: number;
  /** Fill `palettes` in place of the members' own matrices. */
  palettes?: boolean;
}

/** Where things are in one member's palette, in matrices of 12 floats by rows. */
export interface PaletteLayout {
  matrixCount: number;
  /** Each skin's first matrix. */
  skinStarts: number[];
  /** Each part's matrix, or -1 if it has a skin. */
  partMatrices: number[];
}

function layoutOf({ c, heap }: PosesRuntime, model: number): PaletteLayout {
  const [skins, parts] = [c.sinew_model_skin_count(model), c.sinew_model_part_count(model)];
  return heap.scope(() => {
    const address = heap.temporary(4 * (skins + parts));
    const matrixCount = c.sinew_model_palette_layout(model, address, address + 4 * skins);
    const places = Array.from(heap.words(address, skins + parts), (word) => word | 0);
    return { matrixCount, skinStarts: places.slice(0, skins), partMatrices: places.slice(skins) };
  });
}

/** Experimental: updates a crowd of one model on a budget. Events, states and root motion stay exact for everyone. */
export class Throttle extends Handle {
  /** @internal */
  static override readonly name = 'Throttle';
  readonly layout: PaletteLayout;
  readonly #runtime: PosesRuntime;
  readonly #capacity: number;
  readonly #buffer: { address: number; floats: number };

  constructor(model: Model, capacity: number, options: ThrottleOptions = {}) {
    const runtime = posesOf(check.instance(model, Model, 'model'), 'model');
    const { c, heap, wasm } = runtime;
    const known = ['budget', 'longestInterval', 'palettes'];
    const { budget = 0, longestInterval, palettes = false } = check.keys(options, known);
    const output = check.bool(palettes, 'palettes') ? 'PALETTES' : 'POSES';
    const layout = layoutOf(runtime, model.address);
    const address = c.sinew_throttle_create(model.address, capacity, { output, longestInterval });
    const buffer = { address: 0, floats: palettes ? 12 * layout.matrixCount * capacity : 0 };
    super(runtime, address, Throttle.#freeing(c.sinew_throttle_destroy, address, wasm._free, buffer));
    [this.layout, this.#runtime, this.#capacity, this.#buffer] = [layout, runtime, capacity, buffer];
    try {
      if (palettes) heap.floats((buffer.address = heap.allocate(4 * buffer.floats)), buffer.floats).fill(0);
      this.budget = budget;
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  static #freeing(destroy: (at: number) => void, at: number, free: (at: number) => void, buffer: { address: number }) {
    return (): void => {
      destroy(at);
      free(buffer.address);
    };
  }

  /** As in the options. */
  get budget(): number {
    return this.#runtime.c.sinew_throttle_budget(this.address);
  }

  set budget(poses: number) {
    this.#runtime.c.sinew_throttle_set_budget(this.address, poses);
  }

  /** For a budget in time: moves `budget` a step, given the time that the last update took and the time that it may. */
  fitTime(spent: number, allowed: number): void {
    this.#runtime.c.sinew_throttle_fit_time(this.address, spent, allowed);
  }

  /** Gives a rigid level of detail to the members that are posed every `interval` frames or less often. */
  setDetail(interval: number, mask: Mask | null): void {
    const address = mask === null ? 0 : addressOf(this.runtime, mask, Mask, 'mask');
    this.#runtime.c.sinew_throttle_set_detail(this.address, interval, address);
  }

  /** Advances everyone, and poses those whose importance is above 0. Keep each at its own index; null is a gap. */
  update(members: readonly (Animator | null)[], importances: ArrayLike<number> | null, dt: number): void {
    const count = check.list(members, 'members').length;
    const animators = new Uint32Array(count);
    for (let i = 0; i < count; i++)
      animators[i] = members[i] === null ? 0 : addressOf(this.runtime, members[i], Animator, 'a member');
    if (importances !== null) check.list(importances, 'importances', count);
    const { address: palettes, floats: paletteFloats } = this.#buffer;
    const frame = { animators, importances, count, palettes, paletteFloats };
    this.#runtime.c.sinew_throttle_update(this.address, frame, dt);
  }

  /**
   * Every member's palette in turn, or nothing without that option. It is a view of the module's memory, to upload at
   * once: any other call may empty it.
   */
  get palettes(): Float32Array {
    return this.#runtime.heap.floats(this.address && this.#buffer.address, this.#buffer.floats);
  }

  /** Makes the next update jump to a member's exact pose, or everyone's: after a seek, a restore or a teleport. */
  cut(member?: number): void {
    const index = member === undefined ? -1 : check.index(member, this.#capacity, 'member');
    this.#runtime.c.sinew_throttle_cut(this.address, index);
  }

  /** The frames between a member's poses, or 0 if it is not seen. */
  interval(member: number): number {
    return this.#runtime.c.sinew_throttle_interval(this.address, check.index(member, this.#capacity, 'member'));
  }

  /** The poses that the last update computed. */
  get poseCount(): number {
    return this.#runtime.c.sinew_throttle_pose_count(this.address);
  }
}
