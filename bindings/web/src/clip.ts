import type { WarningOptions } from './error.js';
import type * as t from './generated/types.js';
import { addressOf, freeing, Handle } from './handle.js';
import { toJson } from './json.js';
import { ON_THE_GROUND, rootPartBits, type RootPart } from './root.js';
import type { Key } from './types.js';
import * as check from './wasm/check.js';
import { times } from './wasm/heap.js';
import type { Runtime } from './wasm/runtime.js';

/** A named instant of a clip, as in PlayCanvas. Any other fields travel with it as JSON. */
export interface ClipEvent {
  time: number;
  name: string;
  number?: number;
  string?: string;
  [field: string]: unknown;
}

/** One curve of a clip that is built in code. */
export interface Curve {
  /** `WEIGHTS` has a value for each of the node's morph targets, and `WEIGHT` one, for `target`. */
  channel: 'TRANSLATION' | 'ROTATION' | 'SCALE' | 'WEIGHTS' | 'WEIGHT' | 'PROPERTY';
  /** The node, or for `PROPERTY` the property. */
  of: Key;
  target?: number;
  /** `LINEAR` by default. A `CUBIC_SPLINE` key has three values: in-tangent, value, out-tangent. */
  interpolation?: 'LINEAR' | 'STEP' | 'CUBIC_SPLINE';
  times: ArrayLike<number>;
  values: ArrayLike<number>;
}

/** A curve as read from a clip. */
export interface ClipCurve extends Curve {
  /** The index of the node or property. */
  of: number;
  interpolation: NonNullable<Curve['interpolation']>;
  times: Float32Array;
  values: Float32Array;
}

export interface ClipData {
  name: string;
  curves: readonly Curve[];
  events?: readonly ClipEvent[];
  /** The clip lasts until its last key, or this long if that is longer. */
  duration?: number;
}

export interface BindOptions extends WarningOptions {
  /** From a node's name in the source to its name or path in the model. */
  renames?: Readonly<Record<string, string>>;
}

export interface BindClipOptions extends BindOptions {
  /** For the copy, in place of the clip's own. */
  name?: string;
}

/** An immutable set of curves, with the events that fire as it plays. */
export class Clip extends Handle {
  readonly name: string;
  readonly duration: number;

  /** @internal */
  constructor(runtime: Runtime, address: number, model?: Handle) {
    super(runtime, address, model ?? freeing(runtime.c.sinew_clip_release, address));
    this.name = this.c.sinew_clip_name(address);
    this.duration = this.c.sinew_clip_duration(address);
  }

  /** Its file's name, by which it is found too, if it is the only clip there and has a name such as `mixamo.com`. */
  get alias(): string | null {
    return this.c.sinew_clip_alias(this.address) || null;
  }

  /** In order of time. */
  get events(): ClipEvent[] {
    const { c, address } = this;
    return times(c.sinew_clip_event_count(address), (event) => readEvent(c.sinew_clip_event(address, event)));
  }

  /**
   * A copy of its curves, node by node and then property by property, from which `createClip` makes an equal clip. A
   * translation, rotation or scale that never changes is one `STEP` key.
   */
  get curves(): ClipCurve[] {
    const { c, heap } = this.runtime;
    const curves = c.sinew_curves_read(this.address);
    try {
      return times(c.sinew_curves_count(curves), (i) => {
        const { channel, index, target, interpolation, ...keys } = c.sinew_curves_get(curves, i);
        return {
          channel,
          of: index,
          ...(channel === 'WEIGHT' && { target }),
          interpolation,
          times: heap.floats(keys.times, keys.keyCount).slice(),
          values: heap.floats(keys.values, keys.valueCount).slice(),
        };
      });
    } finally {
      c.sinew_curves_destroy(curves);
    }
  }

  /**
   * A node's exact velocity at a time, in model space. Six floats: its origin's units a second, and its axis of turning
   * times radians a second. On a key it is that of the stretch that follows.
   */
  velocity(node: Key, time: number, out?: Float32Array): Float32Array {
    const { c, heap } = this.runtime;
    c.sinew_clip_velocity(this.address, this.#node(node), time, heap.result);
    return heap.copyOut(heap.result, 6, out);
  }

  /**
   * Where parts of a node's motion (`X`, `Z` and `YAW` by default) have carried the character at a time. Four floats: a
   * translation, and a yaw that counts whole turns.
   */
  rootMotion(node: Key, time: number, out?: Float32Array, parts: readonly RootPart[] = ON_THE_GROUND): Float32Array {
    const { c, heap } = this.runtime;
    const bits = rootPartBits(this.runtime, parts);
    c.sinew_clip_root_motion(this.address, this.#node(node), bits, time, 0, heap.result, heap.result + 12);
    return heap.copyOut(heap.result, 4, out);
  }

  /** A clip with this one's name and curves, and these events. Give it to an animator to replace the original. */
  withEvents(events: readonly ClipEvent[]): Clip {
    const described = check.list(events, 'events').map(describeEvent);
    return new Clip(this.runtime, this.c.sinew_clip_with_events(this.address, described, described.length));
  }

  #node(node: Key): number {
    return typeof node === 'string' ? this.c.sinew_rig_find_node(this.c.sinew_clip_rig(this.address), node) : node;
  }
}

/** @internal */
export function readEvent({ time, name, number, string, json }: t.sinew_event_desc_out): ClipEvent {
  return { ...(json && JSON.parse(json)), time, name, number, ...(string !== null && { string }) };
}

function describeEvent(event: ClipEvent): t.sinew_event_desc_in {
  const { time, name, number, string, ...others } = check.object(event, 'an event');
  const json = Object.keys(others).length ? toJson(others, 'an event') : null;
  return { time: check.double(time, "an event's time"), name, number, string, json };
}

/** @internal */
export function describeCurve(curve: Curve): t.sinew_curve_desc_in {
  const { of, ...rest } = check.keys(curve, ['channel', 'of', 'target', 'interpolation', 'times', 'values'], 'a curve');
  return {
    ...rest,
    channel: curve.channel ?? null,
    ...(typeof of === 'string' ? { name: of } : { index: check.int(of, 'a curve\'s "of", unless it is a name,') }),
    keyCount: check.list(curve.times, 'times').length,
    valueCount: check.list(curve.values, 'values').length,
  };
}

/** @internal */
export function describeClip(data: ClipData): t.sinew_clip_desc_in {
  const { name, duration } = check.keys(data, ['name', 'curves', 'events', 'duration'], 'a clip');
  const curves = check.list(data.curves, 'curves').map(describeCurve);
  const events = check.list(data.events ?? [], 'events').map(describeEvent);
  return { name, duration, curves, curveCount: curves.length, events, eventCount: events.length };
}

/** @internal */
export function describeBinding(runtime: Runtime, options: BindOptions): t.sinew_bind_options_in {
  const pairs = Object.entries(check.object(check.keys(options, ['renames', 'onWarning']).renames ?? {}, 'renames'));
  return { renames: pairs.map(([from, to]) => ({ from, to })), renameCount: pairs.length, reporter: runtime.reporter };
}

/** @internal */
export function describeClips(runtime: Runtime, clips: readonly Clip[] = []): { clips: number[]; clipCount: number } {
  const addresses = check.list(clips, 'clips').map((clip, i) => addressOf(runtime, clip, Clip, `clips[${i}]`));
  return { clips: addresses, clipCount: addresses.length };
}
