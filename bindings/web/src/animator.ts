import { Clip, describeClips } from './clip.js';
import { Constraint, type ConstraintData } from './constraint.js';
import { readDecisions, type Decision } from './decisions.js';
import type { WarningOptions } from './error.js';
import { readAnimatorEvent, type AnimatorEvent } from './events.js';
import * as t from './generated/types.js';
import { Graph, type GraphData } from './graph.js';
import { addressOf, freeing, Handle } from './handle.js';
import type { JsonText } from './json.js';
import { Layer, type BlendType, type TransitionOptions } from './layer.js';
import { ClipOrigins, freeName, listClips } from './library.js';
import { withMask, type Mask, type MaskData, type MaskOptions } from './mask.js';
import { Model } from './model.js';
import { Pose } from './pose.js';
import { ON_THE_GROUND, rootPartBits, type Place, type RootPart } from './root.js';
import { toBytes, type Bytes } from './source.js';
import { TRANSFORM_FLOATS, type Key, type Vec3 } from './types.js';
import * as check from './wasm/check.js';
import { times } from './wasm/heap.js';

/** `skipUnknown` and `onWarning` also serve the masks and clips that it is given later. */
export interface AnimatorOptions extends MaskOptions {
  /** Without one there is a cooked model's own, or else an empty layer, `Base`. */
  graph?: Graph | GraphData | JsonText;
  /** Besides the model's, which they replace by name. Those of another model are bound by their nodes' names. */
  clips?: readonly Clip[];
  /** PlayCanvas's older blending: a weighted mean of the layers. */
  normalizeWeights?: boolean;
  /** Clip events in one update: 32 by default, at most 4096. */
  eventCapacity?: number;
  /** Reserve room for inertial transitions from code. A graph reserves its own. */
  inertial?: boolean;
}

export interface Parameter {
  name: string;
  type: 'FLOAT' | 'INTEGER' | 'BOOLEAN' | 'TRIGGER';
  /** A boolean for the last two types. */
  value: number | boolean;
}

/** @internal A C animator that exists already, with the object that it is borrowed from, if any. */
export class Adopted {
  constructor(
    readonly address: number,
    readonly settings: MaskOptions,
    readonly lender?: Handle,
  ) {}
}

const OPTIONS = [
  'graph',
  'clips',
  'normalizeWeights',
  'eventCapacity',
  'inertial',
  'rootBone',
  'entityName',
  'skipUnknown',
  'onWarning',
];

/** Lends the address of something that was made for the occasion. */
function borrow<T>(loaded: Handle, use: (address: number) => T): T {
  try {
    return use(loaded.address);
  } finally {
    loaded.dispose();
  }
}

/** @internal Lends the C form of an animator's options. */
export function withAnimatorOptions<T>(
  model: Model,
  options: AnimatorOptions,
  use: (described: t.sinew_animator_options_in) => T,
): T {
  const { graph, clips, onWarning, skipUnknown, ...settings } = check.keys(options, OPTIONS);
  const { runtime } = check.instance(model, Model, 'model');
  const { reporter, mirror } = runtime;
  const { rootBone, entityName } = options;
  const make = (graph: number) =>
    runtime.collect(options, () => use({ ...settings, ...describeClips(runtime, clips), graph, reporter, mirror }));
  if (graph === undefined) return make(0);
  if (graph instanceof Handle) return make(addressOf(runtime, graph, Graph, 'graph'));
  return borrow(model.createGraph(graph, { rootBone, entityName, skipUnknown, clips, onWarning }), make);
}

function create(model: Model, options: AnimatorOptions): Adopted {
  const created = withAnimatorOptions(model, options, (described) =>
    model.c.sinew_animator_create(model.address, described),
  );
  const { heap, wasm } = model.runtime;
  const address = options.graph === undefined ? wasm._sinew_model_animator_options(model.address) : 0;
  const cooked = address ? heap.read(t.sinew_animator_options, address) : undefined;
  const { rootBone = cooked?.rootBone ?? undefined, entityName = cooked?.entityName ?? undefined } = options;
  return new Adopted(created, { rootBone, entityName, skipUnknown: options.skipUnknown, onWarning: options.onWarning });
}

/** One character: its layers, parameters and pose. Where PlayCanvas's anim component has a member, it has its name. */
export class Animator extends Handle {
  /** @internal */
  static override readonly name = 'Animator';
  readonly model: Model;
  /** As last computed. */
  readonly pose: Pose;
  /** @internal Changes whenever the indices of its layers or constraints may have. */
  generation = 0;
  readonly #settings: MaskOptions;
  #origins = new ClipOrigins();
  readonly #layers = new Map<string, Layer>();

  /** An animator in the rest pose, with every layer at START. */
  constructor(model: Model, options?: AnimatorOptions);
  /** @internal */
  constructor(model: Model, adopted: Adopted);
  constructor(model: Model, options: AnimatorOptions | Adopted = {}) {
    const { address, settings, lender } = options instanceof Adopted ? options : create(model, options);
    super(model.runtime, address, lender ?? freeing(model.c.sinew_animator_destroy, address));
    this.model = model;
    this.#settings = settings;
    if (!(options instanceof Adopted)) for (const clip of options.clips ?? []) this.#origins.record(clip, clip);
    this.pose = new Pose(model, () => this.c.sinew_animator_pose(this.address));
  }

  /** A copy that shares this one's layers and clips until either edits them: the cheap way to make a crowd. */
  clone(): Animator {
    const clone = new Animator(this.model, new Adopted(this.c.sinew_animator_clone(this.address), this.#settings));
    clone.#origins = this.#origins.clone();
    return clone;
  }

  /** Swaps the graph while playing. Parameters, layers and states whose names are in the new graph carry on. */
  loadStateGraph(graph: Graph | GraphData | JsonText, options: WarningOptions & { name?: string } = {}): void {
    const { c, runtime } = this;
    const swap = (address: number) => c.sinew_animator_set_graph(this.address, address);
    check.keys(options, ['name', 'onWarning']);
    if (graph instanceof Handle) swap(addressOf(runtime, graph, Graph, 'graph'));
    else {
      const count = c.sinew_animator_clip_count(this.address);
      const clips = times(count, (clip) => new Clip(runtime, c.sinew_animator_clip(this.address, clip), this));
      const { rootBone, entityName, skipUnknown } = this.#settings;
      const context = { ...options, rootBone, entityName, skipUnknown, clips };
      borrow(
        runtime.collect(options, () => new Graph(runtime, this.model.kept, graph, context)),
        swap,
      );
    }
    this.generation++;
  }

  /** The names of its clips. The model's come first, and keep their indices. */
  get clips(): string[] {
    return times(this.c.sinew_animator_clip_count(this.address), (clip) => this.clipName(clip));
  }

  /** One of them, by its name, alias or index, as bound to this model. It outlives the animator. */
  findClip(clip: Key): Clip {
    const { c, runtime, address } = this;
    const index = check.index(this.clipIndex(clip), c.sinew_animator_clip_count(address), 'clip');
    return new Clip(runtime, c.sinew_clip_retain(c.sinew_animator_clip(address, index)));
  }

  /** Adds a clip, or replaces the one with its name, also while it plays. Two whose aliases differ are both kept. */
  setClip(clip: Clip): void {
    this.c.sinew_animator_set_clip(this.address, addressOf(this.runtime, clip, Clip, 'clip'));
    this.#origins.record(clip, clip);
  }

  /** From the bottom. */
  get layers(): Layer[] {
    return times(this.c.sinew_animator_layer_count(this.address), (layer) => this.#layer(layer));
  }

  get baseLayer(): Layer {
    return this.#layer(0);
  }

  /** The layer with a name. It throws if there is none. */
  findLayer(name: string): Layer {
    return this.#layer(this.c.sinew_animator_find_layer(this.address, name));
  }

  /** Adds an empty layer on top. */
  addLayer(
    name: string,
    weight = 1,
    mask: Mask | MaskData | JsonText | null = null,
    blendType: BlendType = 'OVERWRITE',
  ) {
    this.withMask(mask, (address) =>
      this.c.sinew_animator_add_layer(this.address, name, weight, address, blendType, 0),
    );
    return this.findLayer(name);
  }

  /** Removes a layer, unless it is the last. Its `Layer` throws from then on, even if the name is used again. */
  removeLayer(layer: Layer | Key): void {
    const { c, address } = this;
    const index = this.#layerIndex(layer);
    const name = c.sinew_layer_name(address, index);
    c.sinew_animator_remove_layer(address, index);
    this.#layers.get(name)?.markRemoved();
    this.#layers.delete(name);
    this.generation++;
  }

  /** Moves a layer so that its index becomes `place`. It plays on, and the others keep their order. */
  moveLayer(layer: Layer | Key, place: number): void {
    this.c.sinew_animator_move_layer(this.address, this.#layerIndex(layer), place);
    this.generation++;
  }

  /** The graph's parameters with their present values. */
  get parameters(): Parameter[] {
    const graph = this.c.sinew_animator_graph(this.address);
    return times(this.c.sinew_graph_parameter_count(graph), (index) => this.#parameter(index));
  }

  /** A boolean for a `BOOLEAN` or a `TRIGGER`. A smoothed one's value is where it has got to. */
  getParameter(parameter: Key): number | boolean {
    return this.#parameter(this.#parameterIndex(parameter)).value;
  }

  /** Sets a parameter of any type. */
  setParameter(parameter: Key, value: number | boolean): void {
    const number = typeof value === 'boolean' ? +value : value;
    this.c.sinew_animator_set_parameter(this.address, this.#parameterIndex(parameter), number);
  }

  /** Sets a trigger until a transition uses it or, with `singleFrame`, for the next update only. */
  setTrigger(parameter: Key, singleFrame = false): void {
    this.c.sinew_animator_set_trigger(this.address, this.#parameterIndex(parameter), singleFrame);
  }

  /** The names of the graph's clip sets. */
  get clipSets(): string[] {
    const graph = this.c.sinew_animator_graph(this.address);
    return times(this.c.sinew_graph_clip_set_count(graph), (set) => this.c.sinew_graph_clip_set(graph, set).name!);
  }

  /** The chosen one. */
  get clipSet(): string | null {
    return this.clipSets[this.c.sinew_animator_clip_set(this.address)] ?? null;
  }

  /** Chooses a set's clips for the graph's states, or for null their own. Active states fade to them over `time`. */
  setClipSet(name: string | null, time = 0, options: TransitionOptions = {}): void {
    const { c, address } = this;
    check.keys(options, ['inertial', 'easing']);
    const set = name === null ? -1 : c.sinew_animator_find_clip_set(address, name);
    c.sinew_animator_set_clip_set(address, set, { ...options, fade: time });
  }

  /** From which states pick their variations: a whole number below 2³². It starts at 0, so give each of a crowd its own. */
  get seed(): number {
    return this.c.sinew_animator_seed(this.address) >>> 0;
  }

  set seed(seed: number) {
    this.c.sinew_animator_set_seed(this.address, seed);
  }

  /** Advances by `dt` seconds, 0 or more, and computes the pose. */
  update(dt: number): void {
    this.c.sinew_animator_update(this.address, dt);
  }

  /** The first half of an update: clocks, transitions, events and root motion, without a pose. */
  advance(dt: number): void {
    this.c.sinew_animator_advance(this.address, dt);
  }

  /** The second half: computes the pose of the present state, for example again after moving an IK target. */
  evaluate(): void {
    this.c.sinew_animator_evaluate(this.address);
  }

  /** Experimental: an update that tells of every transition that could leave each layer's state, and of each taken. */
  explain(dt: number): Decision[] {
    const { c, runtime, address } = this;
    return readDecisions(runtime, address, (tell) => c.sinew_animator_explain(address, dt, tell, address));
  }

  /** Experimental: tells the same of the present state, without an update. */
  inspect(): Decision[] {
    const { c, runtime, address } = this;
    return readDecisions(runtime, address, (tell) => c.sinew_animator_inspect(address, tell, address));
  }

  /** The factor on every `dt`, 0 or more. */
  get speed(): number {
    return this.c.sinew_animator_speed(this.address);
  }

  set speed(speed: number) {
    this.c.sinew_animator_set_speed(this.address, speed);
  }

  /** False holds the clocks, transitions, weight fades and triggers. */
  get playing(): boolean {
    return !this.c.sinew_animator_paused(this.address);
  }

  set playing(playing: boolean) {
    this.c.sinew_animator_set_paused(this.address, !check.bool(playing, 'playing'));
  }

  /** Returns to the state of a new animator with these layers and clips. */
  reset(): void {
    this.c.sinew_animator_reset(this.address);
  }

  /** What happened in the last update: layer by layer, and oldest state first. */
  get events(): AnimatorEvent[] {
    const { runtime, address } = this;
    return times(this.c.sinew_animator_event_count(address), (event) => readAnimatorEvent(runtime, address, event));
  }

  /** Whether the last update had more clip events than `eventCapacity`. */
  get eventsOverflowed(): boolean {
    return this.c.sinew_animator_events_overflowed(this.address);
  }

  /**
   * Computes every node's transform in its parent for the present state, which is what a scene graph wants after
   * `advance`. Ten floats a node: translation, rotation and scale.
   */
  localPose(out?: Float32Array): Float32Array {
    const count = this.model.nodes.length;
    const fill = (transforms: number) => this.c.sinew_animator_local_pose(this.address, transforms, count);
    return this.runtime.heap.receive(TRANSFORM_FLOATS * count, out, fill);
  }

  /**
   * For distant characters: computes only a mask's nodes and their ancestors, or all for null. With `rigid` the other
   * nodes follow their parents at rest, so that a skin stays whole; without, their matrices are left as they are.
   */
  setDetail(mask: Mask | MaskData | JsonText | null, rigid = true): void {
    this.withMask(mask, (address) => this.c.sinew_animator_set_detail(this.address, address, rigid));
  }

  /** Takes parts of a node's motion (`X`, `Z` and `YAW` by default) from the pose into `rootMotion`. Null ends that. */
  setRootMotion(node: string | null, parts: readonly RootPart[] = ON_THE_GROUND): void {
    this.c.sinew_animator_set_root_motion(this.address, node, rootPartBits(this.runtime, parts));
  }

  /** Of the last update. Move by `translation`, in the model space of before the update, then turn by `yaw` about +Y. */
  get rootMotion(): { translation: Vec3; yaw: number } {
    const fill = (motion: number) => this.c.sinew_animator_root_delta(this.address, motion, motion + 12);
    const [x, y, z, yaw] = this.runtime.heap.receive(4, undefined, fill);
    return { translation: [x, y, z], yaw };
  }

  /** The names of the graph's warps. */
  get warps(): string[] {
    const graph = this.c.sinew_animator_graph(this.address);
    return times(this.c.sinew_graph_warp_count(graph), (warp) => this.c.sinew_graph_warp(graph, warp).name!);
  }

  /**
   * Bends root motion so that the character is at `target` when a state next reaches the warp's event. `character` is
   * where it stands now, unless the target is in its own model space. Call it again when the target moves; null drops it.
   * It needs 'sinew/full'.
   */
  setWarp(warp: string, target: Place | null, character?: Place): void {
    const { c, address } = this;
    if (target !== null) check.list(check.object(target, 'target').position, 'position', 3);
    if (character !== undefined) check.list(check.object(character, 'character').position, 'position', 3);
    c.sinew_animator_set_warp(address, c.sinew_animator_find_warp(address, warp), target, character);
  }

  /** A warp's target in the character's model space now, until it is reached or dropped. */
  warpTarget(warp: string): { position: Vec3; yaw: number } | null {
    const { c, heap } = this.runtime;
    if (!c.sinew_animator_warp(this.address, c.sinew_animator_find_warp(this.address, warp), heap.result)) return null;
    const [x, y, z, yaw] = heap.floats(heap.result, 4);
    return { position: [x, y, z], yaw };
  }

  /** Replaces every morphed node's weights after the layers, until null is set. Missing values are 0. */
  setBlendWeights(weights: ArrayLike<number> | null): void {
    const count = weights === null ? 0 : check.list(weights, 'weights').length;
    this.c.sinew_animator_override_weights(this.address, weights, count);
  }

  /**
   * Moves one morph target towards `value` by `blend` (0 to 1; 0 clears), after everything else. It reaches one node,
   * or every node that has the target. Other targets stay animated.
   */
  overrideTarget(target: string, value: number, blend = 1, node?: Key): void {
    const { c, address } = this;
    const index = node === undefined ? -1 : this.model.nodeIndex(node);
    c.sinew_animator_override_target(address, index, this.findTarget(target), value, blend);
  }

  /** A morph target's number among the names of all nodes' targets, for `setPose`. */
  findTarget(name: string): number {
    return this.c.sinew_animator_find_target_name(this.address, name);
  }

  /** The numbers of a tracker's targets, with -1 for each that the model lacks, whose weight `setPose` passes over. */
  findTargets(names: readonly string[]): Int32Array {
    void this.address;
    const known = new Set(this.model.nodes.flatMap((node) => node.targets));
    return Int32Array.from(check.list(names, 'names'), (name) => (known.has(name) ? this.findTarget(name) : -1));
  }

  /** Adds a constraint, to run after those before it. */
  addConstraint(data: ConstraintData): Constraint {
    const { targetNode, target, weight = targetNode || target ? 1 : 0 } = check.object(data, 'data');
    this.c.sinew_animator_add_constraint(this.address, { ...data, type: data.type ?? null, weight }, 0);
    return new Constraint(this, data.name ?? data.node);
  }

  /** The constraint with a name, such as one from the graph. It throws if there is none. */
  findConstraint(name: string): Constraint {
    this.c.sinew_animator_find_constraint(this.address, name);
    return new Constraint(this, name);
  }

  /** A snapshot of the whole state, for rollback and replays. */
  save(): Uint8Array {
    const { c, heap } = this.runtime;
    const size = c.sinew_animator_snapshot_size(this.address);
    return heap.scope(() => {
      const buffer = heap.temporary(size);
      c.sinew_animator_save(this.address, buffer, size);
      return heap.bytes(buffer, size).slice();
    });
  }

  /** Restores a snapshot of an animator with the same model, layers and clips, and computes its pose. */
  restore(snapshot: Bytes): void {
    this.#restore(this.c.sinew_animator_restore, this.address, snapshot);
  }

  /** The same without the pose, which stays as it was: for a rollback that goes on to advance. */
  restoreState(snapshot: Bytes): void {
    this.#restore(this.c.sinew_animator_restore_state, this.address, snapshot);
  }

  /** @internal */
  withMask(mask: Mask | MaskData | JsonText | null, use: (address: number) => void): void {
    void this.address;
    withMask(this.runtime, this.model.rig, mask, this.#settings, use);
  }

  /**
   * @internal Runs a call that needs one of the animator's clips. A `Clip` that it lacks is added first, and the two
   * steps are tried on a clone, so that a failure of the second leaves no trace of the first.
   */
  withClip(clip: Clip | Key, use: (animator: number, clip: number) => void): void {
    const { c, runtime, address } = this;
    if (!(clip instanceof Handle)) return use(address, this.clipIndex(clip));
    const source = addressOf(runtime, clip, Clip, 'clip');
    const clips = listClips(runtime, address);
    // A file may have given one name to two clips, and then one of them needs a copy that a name finds.
    const named = clips.findIndex(
      (each, index) =>
        (each.address === source || this.#origins.isFrom(each, clip)) &&
        this.clipIndex(this.clipKey(index, address)) === index,
    );
    if (named >= 0) return use(address, named);

    const options = { name: freeName(clip, clips), reporter: runtime.reporter };
    const copy = runtime.collect(
      this.#settings,
      () => new Clip(runtime, c.sinew_clip_bind(source, this.model.rig, options)),
    );
    borrow(copy, (bound) => {
      const addAndUse = (animator: number) => {
        c.sinew_animator_set_clip(animator, bound);
        use(animator, clips.length);
      };
      borrow(this.clone(), addAndUse);
      addAndUse(address);
      this.#origins.record(copy, clip);
    });
  }

  /** @internal What finds a clip for good: its alias if it can, since a later clip may take its name over. */
  clipKey(index: number, address: number): string {
    void this.address;
    const { c } = this;
    const clip = c.sinew_animator_clip(address, check.index(index, c.sinew_animator_clip_count(address), 'clip'));
    const alias = c.sinew_clip_alias(clip);
    return alias && c.sinew_animator_find_clip(address, alias) === index ? alias : c.sinew_clip_name(clip);
  }

  /** @internal */
  clipIndex(clip: Key): number {
    if (typeof clip === 'string') return this.c.sinew_animator_find_clip(this.address, clip);
    return typeof clip === 'number'
      ? clip
      : check.refuse('clip', "a Clip, or the name or index of one of the animator's", clip);
  }

  /** @internal */
  clipName(clip: number): string {
    const { c, address } = this;
    const index = check.index(this.clipIndex(clip), c.sinew_animator_clip_count(address), 'clip');
    return c.sinew_clip_name(c.sinew_animator_clip(address, index));
  }

  #restore(call: Animator['c']['sinew_animator_restore'], address: number, snapshot: Bytes): void {
    const bytes = toBytes(snapshot) ?? check.refuse('snapshot', 'bytes', snapshot);
    call(address, bytes, bytes.length);
  }

  #layer(index: number): Layer {
    const name = this.c.sinew_layer_name(this.address, index);
    if (!this.#layers.has(name)) this.#layers.set(name, new Layer(this, name));
    return this.#layers.get(name)!;
  }

  #layerIndex(layer: Layer | Key): number {
    if (!(layer instanceof Layer)) return typeof layer === 'string' ? this.findLayer(layer).index : layer;
    return layer.animator === this ? layer.index : check.refuse('layer', "one of this animator's", layer);
  }

  #parameterIndex(parameter: Key): number {
    return typeof parameter === 'string' ? this.c.sinew_animator_find_parameter(this.address, parameter) : parameter;
  }

  #parameter(index: number): Parameter {
    const { c, address } = this;
    const graph = c.sinew_animator_graph(address);
    const { name, type } = c.sinew_graph_parameter(
      graph,
      check.index(index, c.sinew_graph_parameter_count(graph), 'parameter'),
    );
    const value = c.sinew_animator_parameter(address, index);
    return { name: name!, type, value: type === 'BOOLEAN' || type === 'TRIGGER' ? value !== 0 : value };
  }
}
