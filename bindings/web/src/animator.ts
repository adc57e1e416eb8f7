import { Clip, describeClips } from './clip.js';
import { Constraint, type ConstraintData } from './constraint.js';
import { explainUpdate, type Decision } from './decisions.js';
import type { WarningOptions } from './error.js';
import { readAnimatorEvent, type AnimatorEvent } from './events.js';
import { Graph, type GraphData } from './graph.js';
import { addressOf, freeing, Handle } from './handle.js';
import type { JsonText } from './json.js';
import { Layer, type BlendType } from './layer.js';
import { loadMask, Mask, type MaskData, type PathOptions } from './mask.js';
import { Model } from './model.js';
import { Pose } from './pose.js';
import { toBytes, type Bytes } from './source.js';
import type { Key, Vec3 } from './types.js';
import * as check from './wasm/check.js';
import { times } from './wasm/heap.js';

export interface AnimatorOptions extends PathOptions, WarningOptions {
  /** Without one there is an empty layer, `Base`. */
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

/** A part of a node's motion in model space. */
export type RootPart = 'X' | 'Y' | 'Z' | 'YAW';

/** @internal A C animator that exists already, with the object that it is borrowed from, if any. */
export class Adopted {
  constructor(
    readonly address: number,
    readonly paths: PathOptions,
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
  'onWarning',
];
const ROOT_PARTS = { names: ['X', 'Y', 'Z', 'YAW'] };
const TRANSFORM_FLOATS = 10;

/** Lends the address of a graph or mask, which is loaded for the occasion when it is given as data. */
function borrow<T>(loaded: Handle, use: (address: number) => T): T {
  try {
    return use(loaded.address);
  } finally {
    loaded.dispose();
  }
}

function create(model: Model, options: AnimatorOptions): Adopted {
  const { graph, clips, onWarning, ...settings } = check.keys(options, OPTIONS);
  const { c, runtime, address } = check.instance(model, Model, 'model');
  const paths = { rootBone: options.rootBone, entityName: options.entityName };
  const make = (graph: number) =>
    new Adopted(c.sinew_animator_create(address, { ...settings, ...describeClips(runtime, clips), graph }), paths);
  if (graph === undefined) return make(0);
  if (graph instanceof Handle) return make(addressOf(runtime, graph, Graph, 'graph'));
  return borrow(model.createGraph(graph, { ...paths, clips, onWarning }), make);
}

/** One character: its layers, parameters and pose. Where PlayCanvas's anim component has a member, it has its name. */
export class Animator extends Handle {
  readonly model: Model;
  /** As last computed. */
  readonly pose: Pose;
  /** @internal Counts the graphs that it has had. */
  generation = 0;
  readonly #paths: PathOptions;
  readonly #layers = new Map<string, Layer>();

  /** An animator in the rest pose, with every layer at START. */
  constructor(model: Model, options?: AnimatorOptions);
  /** @internal */
  constructor(model: Model, adopted: Adopted);
  constructor(model: Model, options: AnimatorOptions | Adopted = {}) {
    const { address, paths, lender } = options instanceof Adopted ? options : create(model, options);
    super(model.runtime, address, lender ?? freeing(model.c.sinew_animator_destroy, address));
    this.model = model;
    this.#paths = paths;
    this.pose = new Pose(model, () => this.c.sinew_animator_pose(this.address));
  }

  /** A copy that shares this one's layers and clips until either edits them: the cheap way to make a crowd. */
  clone(): Animator {
    return new Animator(this.model, new Adopted(this.c.sinew_animator_clone(this.address), this.#paths));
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
      const context = { ...options, ...this.#paths, clips };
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

  /** Adds a clip, or replaces the one with its name, also while it plays. */
  setClip(clip: Clip): void {
    this.c.sinew_animator_set_clip(this.address, addressOf(this.runtime, clip, Clip, 'clip'));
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

  /** The graph's parameters with their present values. */
  get parameters(): Parameter[] {
    const graph = this.c.sinew_animator_graph(this.address);
    return times(this.c.sinew_graph_parameter_count(graph), (index) => this.#parameter(index));
  }

  /** A boolean for a `BOOLEAN` or a `TRIGGER`. */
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
    return explainUpdate(this.runtime, this.address, dt);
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

  /** Takes parts of a node's motion out of the pose and into `rootMotion`. Null turns that off. */
  setRootMotion(node: string | null, parts: readonly RootPart[] = ['X', 'Z', 'YAW']): void {
    const bits = check.list(parts, 'parts').map((part) => 1 << this.runtime.heap.constant(ROOT_PARTS, part, 'a part'));
    this.c.sinew_animator_set_root_motion(
      this.address,
      node,
      bits.reduce((all, bit) => all | bit, 0),
    );
  }

  /** Of the last update. Move by `translation`, in the model space of before the update, then turn by `yaw` about +Y. */
  get rootMotion(): { translation: Vec3; yaw: number } {
    const fill = (motion: number) => this.c.sinew_animator_root_delta(this.address, motion, motion + 12);
    const [x, y, z, yaw] = this.runtime.heap.receive(4, undefined, fill);
    return { translation: [x, y, z], yaw };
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
    c.sinew_animator_override_target(address, index, c.sinew_animator_find_target_name(address, target), value, blend);
  }

  /** Adds a constraint, to run after those before it. */
  addConstraint(data: ConstraintData): Constraint {
    this.c.sinew_animator_add_constraint(this.address, { ...check.object(data, 'data'), type: data.type ?? null }, 0);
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
    const bytes = toBytes(snapshot) ?? check.refuse('snapshot', 'bytes', snapshot);
    this.c.sinew_animator_restore(this.address, bytes, bytes.length);
  }

  /** @internal */
  withMask(mask: Mask | MaskData | JsonText | null, use: (address: number) => void): void {
    void this.address;
    if (mask === null) use(0);
    else if (mask instanceof Handle) use(addressOf(this.runtime, mask, Mask, 'mask'));
    else
      borrow(
        this.runtime.collect({}, () => loadMask(this.model, mask, this.#paths)),
        use,
      );
  }

  /** @internal */
  clipIndex(clip: Key): number {
    if (typeof clip === 'string') return this.c.sinew_animator_find_clip(this.address, clip);
    return typeof clip === 'number' ? clip : check.refuse('clip', "the name or index of one of the animator's", clip);
  }

  /** @internal */
  clipName(clip: number): string {
    const { c, address } = this;
    const index = check.index(this.clipIndex(clip), c.sinew_animator_clip_count(address), 'clip');
    return c.sinew_clip_name(c.sinew_animator_clip(address, index));
  }

  #layer(index: number): Layer {
    const name = this.c.sinew_layer_name(this.address, index);
    if (!this.#layers.has(name)) this.#layers.set(name, new Layer(this, name));
    return this.#layers.get(name)!;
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
