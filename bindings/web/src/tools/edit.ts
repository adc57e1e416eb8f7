// Clip in, clip out. The new clip is for the same model, and has the old one's events where the motion now has them.
import { Clip, describeCurve, type Curve } from '../clip.js';
import type { JsonText } from '../json.js';
import { withMask, type Mask, type MaskData } from '../mask.js';
import { ON_THE_GROUND, rootPartBits, type RootPart } from '../root.js';
import * as check from '../wasm/check.js';
import { toolsOf, type ToolsRuntime } from './runtime.js';

/** A kind of curve. `WEIGHTS` are morph weights. */
export type CurveKind = 'TRANSLATION' | 'ROTATION' | 'SCALE' | 'WEIGHTS' | 'PROPERTIES';

/** Some of a clip's curves. */
export interface CurveSelection {
  /** Those on which this has any weight; by default, on any node. */
  mask?: Mask | MaskData | JsonText | null;
  /** By default, all kinds. */
  kinds?: readonly CurveKind[];
}

export interface LoopOptions {
  /** How long before the end the change starts; by default the whole clip takes it. */
  seconds?: number;
  /** A node whose travel is kept. */
  rootNode?: string;
  /** What is kept of it: `X`, `Z` and `YAW` by default. */
  rootParts?: readonly RootPart[];
}

/** In the order of their bits. */
const CURVE_KINDS = { names: ['TRANSLATION', 'ROTATION', 'SCALE', 'WEIGHTS', 'PROPERTIES'] as const };

function edit(clip: Clip, make: (runtime: ToolsRuntime, address: number) => number): Clip {
  const runtime = toolsOf(clip, Clip, 'clip');
  return new Clip(runtime, make(runtime, clip.address));
}

function select(clip: Clip, selection: CurveSelection, keep: boolean): Clip {
  const { mask = null, kinds = CURVE_KINDS.names } = check.keys(selection, ['mask', 'kinds'], 'selection');
  return edit(clip, (runtime, address) => {
    const { c, heap } = runtime;
    const flags = heap.flags(CURVE_KINDS, kinds, 'kinds');
    const filter = keep ? c.sinew_clip_keep_curves : c.sinew_clip_drop_curves;
    return withMask(runtime, c.sinew_clip_rig(address), mask, {}, (chosen) => filter(address, chosen, flags));
  });
}

/** The same motion under another name. */
export function renameClip(clip: Clip, name: string): Clip {
  return edit(clip, ({ c }, address) => c.sinew_clip_rename(address, name));
}

/** The part between two times, with the events in it and at both of its ends. Equal times give a single pose. */
export function trimClip(clip: Clip, from: number, to?: number): Clip {
  return edit(clip, ({ c }, address) => c.sinew_clip_trim(address, from, to ?? clip.duration));
}

/** The clip `speed` times as fast, and reversed if that is negative. */
export function changeClipSpeed(clip: Clip, speed: number): Clip {
  return edit(clip, ({ c }, address) => c.sinew_clip_change_speed(address, speed));
}

/** Each curve that moves gets `rate` linear keys a second. `STEP` curves and jumps keep their own times. */
export function resampleClip(clip: Clip, rate: number): Clip {
  return edit(clip, ({ c }, address) => c.sinew_clip_resample(address, rate));
}

/** Each curve takes the place of any on its channel. One that ends after the clip makes it longer. */
export function addCurves(clip: Clip, curves: readonly Curve[]): Clip {
  const described = check.list(curves, 'curves').map(describeCurve);
  return edit(clip, ({ c }, address) => c.sinew_clip_add_curves(address, described, described.length));
}

/** The clip without some of its curves, and as long as before. */
export function dropCurves(clip: Clip, selection: CurveSelection): Clip {
  return select(clip, selection, false);
}

/** The clip with only the curves that `dropCurves` would drop. */
export function keepCurves(clip: Clip, selection: CurveSelection): Clip {
  return select(clip, selection, true);
}

/** The clip eased into ending in the pose that it starts in. */
export function closeLoop(clip: Clip, options: LoopOptions = {}): Clip {
  const { seconds, rootNode, rootParts } = check.keys(options, ['seconds', 'rootNode', 'rootParts']);
  return edit(clip, (runtime, address) => {
    const parts = rootParts && rootPartBits(runtime, rootParts);
    return runtime.c.sinew_clip_close_loop(address, { seconds, rootNode, rootParts: parts });
  });
}

/** The clip without a node's travel: the poses that root motion would leave. By default that is `X`, `Z` and `YAW`. */
export function makeInPlace(clip: Clip, node: string, parts: readonly RootPart[] = ON_THE_GROUND): Clip {
  return edit(clip, (runtime, address) => runtime.c.sinew_clip_in_place(address, node, rootPartBits(runtime, parts)));
}
