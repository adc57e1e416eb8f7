import { Clip } from '../clip.js';
import type { WarningOptions } from '../error.js';
import { addressOf } from '../handle.js';
import { Model } from '../model.js';
import * as check from '../wasm/check.js';
import { toolsOf } from './runtime.js';

export interface MirrorOptions extends WarningOptions {
  /** Nodes, morph targets, properties or events that swap, where they would not be found: `{ Sword: 'Dagger' }`. */
  pairs?: Readonly<Record<string, string>>;
  /** How the clip will be played. But for `ADDITIVE`, this matters only if the rest pose is lopsided. */
  use?: 'AUTO' | 'WHOLE' | 'PARTIAL' | 'ADDITIVE';
  /** For `ADDITIVE`: the layer measures from this clip at `referenceTime`, and not from rest. */
  referenceClip?: Clip;
  referenceTime?: number;
}

const OPTIONS = ['pairs', 'use', 'referenceClip', 'referenceTime', 'onWarning'];

/** A clip of `model` with left and right swapped, in its nodes, morph targets, properties and events. */
export function mirrorClip(clip: Clip, model: Model, options: MirrorOptions = {}): Clip {
  const runtime = toolsOf(clip, Clip, 'clip');
  const { use, referenceClip, referenceTime } = check.keys(options, OPTIONS);
  const pairs = Object.entries(check.object(options.pairs ?? {}, 'pairs')).map(([left, right]) => ({ left, right }));
  const described = {
    model: addressOf(runtime, model, Model, 'model'),
    pairs,
    pairCount: pairs.length,
    use,
    referenceClip: referenceClip && addressOf(runtime, referenceClip, Clip, 'referenceClip'),
    referenceTime,
    reporter: runtime.reporter,
  };
  return runtime.collect(options, () => new Clip(runtime, runtime.c.sinew_clip_mirror(clip.address, described)));
}
