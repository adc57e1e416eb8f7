import { readEvent, type ClipEvent } from './clip.js';
import * as t from './generated/types.js';
import type { Runtime } from './wasm/runtime.js';

interface Happening {
  /** Empty if the layer has been removed since. */
  layer: string;
  state: string;
  /** The state's heaviest clip. */
  clip: string | null;
  /** How far into the update's `dt`. */
  time: number;
  /** The layer's weight times the clip's, so that faint footsteps can be ignored. */
  weight: number;
}

/** Playback passed a clip's event, such an event's span is over, a state or one-shot that does not loop ended, or a state became active. */
export type AnimatorEvent =
  | (Happening & { type: 'CLIP'; name: string; payload: ClipEvent })
  | (Happening & { type: 'ENDED'; name: string; payload: ClipEvent })
  | (Happening & { type: 'FINISHED' })
  | (Happening & { type: 'ENTERED' });

/** @internal */
export function readAnimatorEvent({ c, heap }: Runtime, animator: number, index: number): AnimatorEvent {
  const { type, layer, state, clip, data, time, weight } = c.sinew_animator_event(animator, index);
  const happening = {
    layer: c.sinew_layer_name(animator, layer),
    state: state ?? '',
    clip: clip ? c.sinew_clip_name(clip) : null,
    time,
    weight,
  };
  if (type !== 'CLIP' && type !== 'ENDED') return { type, ...happening };
  const payload = readEvent(heap.read(t.sinew_event_desc, data));
  return { type, ...happening, name: payload.name, payload };
}
