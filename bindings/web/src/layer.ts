import type { Animator } from './animator.js';
import { readEvent, type Clip, type ClipEvent } from './clip.js';
import * as t from './generated/types.js';
import { readGroups, readTags, type Group } from './groups.js';
import type { JsonText } from './json.js';
import { Mask, type MaskData } from './mask.js';
import { Member } from './member.js';
import type { Key } from './types.js';
import * as check from './wasm/check.js';
import { times } from './wasm/heap.js';

/** How a layer combines with those below. `MODEL_SPACE` overwrites, with rotations blended in model space. */
export type BlendType = 'OVERWRITE' | 'ADDITIVE' | 'MODEL_SPACE';

/** How a clip played directly runs. `NONE` stays at its offset or cursor. */
export type Playback =
  'NONE' | 'ONCE_FORWARD' | 'ONCE_BACKWARD' | 'ONCE_PINGPONG' | 'LOOP_FORWARD' | 'LOOP_BACKWARD' | 'LOOP_PINGPONG';

/** How a fade's share follows its time: `IN` starts slowly, `OUT` ends slowly, and `IN_OUT` does both. */
export type Easing = 'LINEAR' | 'IN' | 'OUT' | 'IN_OUT';

export interface TransitionOptions {
  /** Of a cross-fade; `LINEAR` by default. */
  easing?: Easing;
  /** Cut, and let the old pose's offset die away over the fade. It needs the animator's option of the same name. */
  inertial?: boolean;
}

/** As in Defold's `model.play_anim`. */
export interface PlayAnimOptions extends TransitionOptions {
  /** `LOOP_FORWARD` by default. */
  playback?: Playback;
  blendDuration?: number;
  /** The first progress, 0 to 1. */
  offset?: number;
  playbackRate?: number;
}

export interface OneShotOptions {
  playbackRate?: number;
  fadeIn?: number;
  fadeOut?: number;
}

/** A clip that a layer is playing. */
export interface PlayingClip {
  clip: string;
  /** In the clip. */
  time: number;
  /** Its state's share of the fade, times its weight in the state's blend tree. */
  weight: number;
}

/** A state machine with a weight, a mask and a blend type. Where PlayCanvas's layers have a member, it has their name. */
export class Layer extends Member {
  /** @internal */
  static override readonly name = 'Layer';
  /** @internal */
  constructor(animator: Animator, name: string) {
    super(animator, name, animator.c.sinew_animator_find_layer);
  }

  /** Clamped to 0..1. Setting it ends a weight fade, and throws if the weight follows a parameter. */
  get weight(): number {
    return this.c.sinew_layer_weight(this.host, this.index);
  }

  set weight(weight: number) {
    this.c.sinew_layer_set_weight(this.host, this.index, weight);
  }

  /** Moves the weight from where it is, starting with the next update. */
  blendToWeight(weight: number, time: number, easing: Easing = 'LINEAR'): void {
    this.c.sinew_layer_ease_to_weight(this.host, this.index, weight, time, easing);
  }

  get blendType(): BlendType {
    return this.c.sinew_layer_blend(this.host, this.index);
  }

  set blendType(blendType: BlendType) {
    this.c.sinew_layer_set_blend(this.host, this.index, blendType);
  }

  /** Null means every node. Reading it gives a new reference, which can be set again later. */
  get mask(): Mask | null {
    const mask = this.c.sinew_layer_mask(this.host, this.index);
    return mask ? new Mask(this.animator.model, this.c.sinew_mask_retain(mask)) : null;
  }

  set mask(mask: Mask | MaskData | JsonText | null) {
    this.animator.withMask(mask, (address) => this.c.sinew_layer_set_mask(this.host, this.index, address));
  }

  /** Makes an additive layer measure from a clip's pose at a time, or for null from the rest pose. */
  setReference(clip: Clip | Key | null, time = 0): void {
    this.#withClipName(clip, (host, name) => this.c.sinew_layer_set_reference(host, this.index, name, time));
  }

  /** How strongly the layer drives a node now, 0 to 1. */
  influence(node: Key): number {
    return this.c.sinew_layer_influence(this.host, this.index, this.animator.model.nodeIndex(node));
  }

  /** The names of its states, without START, END and ANY. */
  get states(): string[] {
    const { c, index } = this;
    const graph = c.sinew_animator_graph(this.host);
    return times(c.sinew_graph_state_count(graph, index), (state) => c.sinew_graph_state(graph, index, state, 0).name!);
  }

  /** Its sub-machines, each after the one that it lies in. */
  get groups(): Group[] {
    return readGroups(this.animator.runtime, this.c.sinew_animator_graph(this.host), this.index);
  }

  /** A state's own tags, without those of its groups. */
  tagsOf(state: Key): string[] {
    const { c, index } = this;
    const graph = c.sinew_animator_graph(this.host);
    const found = check.index(this.#state(state), c.sinew_graph_state_count(graph, index), 'state');
    return readTags(this.animator.runtime, c.sinew_graph_state(graph, index, found, 0));
  }

  /** Whether the active state has a tag, or lies in a group with that tag or name. It throws if no layer has such a one. */
  isIn(tag: string): boolean {
    return this.c.sinew_layer_is_in(this.host, this.index, this.c.sinew_animator_find_tag(this.host, tag));
  }

  /** Experimental: why it is not going to a state, or into a group, in words. Nothing changes. */
  why(state: string): string {
    const { host, index } = this;
    const { runtime } = this.animator;
    const { heap, wasm } = runtime;
    return runtime.reason((out) => wasm._sinew_layer_why(out, host, index, heap.string(state, 'state')));
  }

  /**
   * Gives a state a clip, or none, and creates the state if need be. `State.Child` reaches into a blend tree. A state
   * keeps the speed, loop and mirror that it is not given; a new one has speed 1 and loops. To `mirror`, import from
   * 'sinew/full'.
   *
   * Here and wherever a layer takes a clip, a `Clip` that the animator lacks is added to it, and replaces none: if its
   * name is taken it goes by its alias, or else by its name and a number.
   */
  assignAnimation(state: string, clip: Clip | Key | null, speed?: number, loop?: boolean, mirror?: boolean): void {
    const options = {
      ...{ setSpeed: speed !== undefined, speed },
      ...{ setLoop: loop !== undefined, loop },
      ...{ setMirror: mirror !== undefined, mirror },
    };
    this.#withClipName(clip, (host, name) => this.c.sinew_layer_assign(host, this.index, state, name, options));
  }

  /** Goes to a state, or a group's default, whatever the graph says, fading for `time` and starting at the progress `offset`. */
  transition(state: Key, time = 0, offset = 0, options: TransitionOptions = {}): void {
    check.keys(options, ['inertial', 'easing']);
    this.c.sinew_layer_transition(this.host, this.index, this.#state(state), { ...options, fade: time, offset });
  }

  /** Resumes the layer, after a cut to `state` if one is given. */
  play(state?: Key): void {
    if (state === undefined) this.playing = true;
    else this.c.sinew_layer_play(this.host, this.index, this.#state(state));
  }

  /** Holds the pose. The layer still takes part in the blend, and its weight fade goes on. */
  pause(): void {
    this.playing = false;
  }

  get playing(): boolean {
    return !this.c.sinew_layer_paused(this.host, this.index);
  }

  set playing(playing: boolean) {
    this.c.sinew_layer_set_paused(this.host, this.index, !check.bool(playing, 'playing'));
  }

  /** Returns to START, unpaused. The weight, mask and blend type stay. */
  reset(): void {
    this.c.sinew_layer_reset(this.host, this.index);
  }

  /** Plays a clip as a state named after it, outside the graph: only transitions from ANY leave it. */
  playAnim(clip: Clip | Key, options: PlayAnimOptions = {}): void {
    check.keys(options, ['playback', 'blendDuration', 'offset', 'playbackRate', 'inertial', 'easing']);
    const { playback = 'LOOP_FORWARD', blendDuration: fade, playbackRate = 1, ...others } = options;
    this.animator.withClip(clip, (host, index) =>
      this.c.sinew_layer_play_clip(host, this.index, index, playback, playbackRate, { ...others, fade }),
    );
  }

  /** A factor, 0 or more, on the active state's speed until the layer leaves it. */
  get playbackRate(): number {
    return this.c.sinew_layer_rate(this.host, this.index);
  }

  set playbackRate(rate: number) {
    this.c.sinew_layer_set_rate(this.host, this.index, rate);
  }

  /** The active state's place in its clip, 0 to 1. Setting it fires no events. */
  get cursor(): number {
    return this.c.sinew_layer_cursor(this.host, this.index);
  }

  set cursor(cursor: number) {
    this.c.sinew_layer_set_cursor(this.host, this.index, cursor);
  }

  /** Plays a clip once over the layer, whose states keep running beneath it. */
  playOneShot(clip: Clip | Key, options: OneShotOptions = {}): void {
    const { playbackRate = 1, fadeIn = 0, fadeOut = 0 } = check.keys(options, ['playbackRate', 'fadeIn', 'fadeOut']);
    this.animator.withClip(clip, (host, index) =>
      this.c.sinew_layer_play_one_shot(host, this.index, index, playbackRate, fadeIn, fadeOut),
    );
  }

  /** Fades the running one-shot out early. */
  stopOneShot(fade = 0): void {
    this.c.sinew_layer_stop_one_shot(this.host, this.index, fade);
  }

  /** The clip of the running one-shot. */
  get oneShot(): string | null {
    const clip = this.c.sinew_layer_one_shot(this.host, this.index);
    return clip < 0 ? null : this.animator.clipName(clip);
  }

  /** The events that span a time, and have begun and not ended. After a `restore`, this alone tells of them. */
  get openEvents(): ClipEvent[] {
    const { host, index } = this;
    const { heap, wasm } = this.animator.runtime;
    return heap.scope(() => {
      const count = wasm._sinew_layer_open_events(host, index, 0, 0);
      const events = heap.temporary(4 * count);
      wasm._sinew_layer_open_events(host, index, events, count);
      return times(count, (i) => readEvent(heap.read(t.sinew_event_desc, heap.address(events + 4 * i))));
    });
  }

  /** `START` before the first update. */
  get activeState(): string {
    return this.c.sinew_layer_state(this.host, this.index);
  }

  get previousState(): string {
    return this.c.sinew_layer_previous_state(this.host, this.index);
  }

  /** How many times the active state has played through, counting from its offset. */
  get activeStateProgress(): number {
    return this.c.sinew_layer_progress(this.host, this.index);
  }

  /** The length of one pass at speed 1. A blend tree's depends on its weights. */
  get activeStateDuration(): number {
    return this.c.sinew_layer_duration(this.host, this.index);
  }

  /** The cursor times the duration. */
  get activeStateCurrentTime(): number {
    return this.c.sinew_layer_time(this.host, this.index);
  }

  get transitioning(): boolean {
    return this.transitionProgress < 1;
  }

  /** How far the running cross-fade is, from 0; 1 when none is running. */
  get transitionProgress(): number {
    return this.c.sinew_layer_fade_progress(this.host, this.index);
  }

  /** The clips that have a weight, oldest state first. A blend tree's children are among them. */
  get playingClips(): PlayingClip[] {
    const { c, host, index, animator } = this;
    const { heap } = animator.runtime;
    return heap.scope(() => {
      const count = c.sinew_layer_playing_clips(host, index, 0, 0);
      const clips = heap.temporary(count * t.sinew_playing.size);
      c.sinew_layer_playing_clips(host, index, clips, count);
      return times(count, (i) => {
        const playing = heap.read(t.sinew_playing, clips + i * t.sinew_playing.size);
        return { ...playing, clip: animator.clipName(playing.clip) };
      });
    });
  }

  /** The children of a state's blend tree, at all depths, with their weights for the present parameters. */
  childWeights(state: Key): { name: string; weight: number }[] {
    const { c, host, index } = this;
    const graph = c.sinew_animator_graph(host);
    const found = check.index(this.#state(state), c.sinew_graph_state_count(graph, index), 'state');
    return times(c.sinew_graph_child_count(graph, index, found), (child) => ({
      name: c.sinew_graph_child(graph, index, found, child, 0, 0).name!,
      weight: c.sinew_layer_child_weight(host, index, found, child),
    }));
  }

  #state(state: Key): number {
    return typeof state === 'string' ? this.c.sinew_layer_find_state(this.host, this.index, state) : state;
  }

  #withClipName(clip: Clip | Key | null, use: (host: number, name: string | null) => void): void {
    if (clip === null || typeof clip === 'string') use(this.host, clip);
    else this.animator.withClip(clip, (host, index) => use(host, this.animator.clipKey(index, host)));
  }
}
