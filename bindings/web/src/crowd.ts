import { Animator } from './animator.js';
import { addressOf } from './handle.js';
import * as check from './wasm/check.js';

function addresses(animators: readonly Animator[]): Uint32Array {
  const all = new Uint32Array(check.list(animators, 'animators').length);
  for (let i = 0; i < all.length; i++) all[i] = addressOf(animators[0]?.runtime, animators[i], Animator, 'an animator');
  return all;
}

/** Updates different animators in one call, which is faster than one by one. */
export function updateCrowd(animators: readonly Animator[], dt: number): void {
  const all = addresses(animators);
  animators[0]?.c.sinew_crowd_update(all, all.length, dt, null);
}

/** The same without computing poses. */
export function advanceCrowd(animators: readonly Animator[], dt: number): void {
  const all = addresses(animators);
  animators[0]?.c.sinew_crowd_advance(all, all.length, dt, null);
}
