import type { WarningOptions } from './error.js';
import type * as t from './generated/types.js';
import { addressOf, freeing, Handle } from './handle.js';
import { toJson } from './json.js';
import type { Key } from './types.js';
import * as check from './wasm/check.js';
import { times } from './wasm/heap.js';
import type { Runtime } from './wasm/runtime.js';

/** A named instant of a clip, as in PlayCanvas, or a span of it. Any other fields travel with it as JSON. */
export interface ClipEvent {
  time: number;
  name: string;
  /** After `time`, to span until then. An `ENDED` event then follows each `CLIP` one, even if the state is left. */
  endTime?: number;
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
  /** @internal */
  static override readonly name = 'Clip';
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

  /** A clip with this one's name and curves, and these events. Give it to an animator to replace the original. */
  withEvents(events: readonly ClipEvent[]): Clip {
    const described = check.list(events, 'events').map(describeEvent);
    return new Clip(this.runtime, this.c.sinew_clip_with_events(this.address, described, described.length));
  }
}

/** @internal */
export function readEvent({ time, name, number, string, json, endTime }: t.sinew_event_desc_out): ClipEvent {
  return {
    ...(json && JSON.parse(json)),
    time,
    name,
    number,
    ...(string !== null && { string }),
    ...(endTime && { endTime }),
  };
}

function describeEvent(event: ClipEvent): t.sinew_event_desc_in {
  const { time, name, number, string, endTime, ...others } = check.object(event, 'an event');
  const json = Object.keys(others).length ? toJson(others, 'an event') : null;
  return { time: check.double(time, "an event's time"), name, number, string, json, endTime };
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
