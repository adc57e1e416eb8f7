import { Adopted, Animator } from '../animator.js';
import { SinewError, type WarningOptions } from '../error.js';
import { Handle } from '../handle.js';
import { Model } from '../model.js';
import { Pose } from '../pose.js';
import { openSource, type Files, type Source } from '../source.js';
import * as check from '../wasm/check.js';
import { loadWithFiles } from '../wasm/files.js';
import { times } from '../wasm/heap.js';
import { findLandmarks, type Landmarks } from './landmarks.js';
import type { Character } from './renderer.js';
import type { StudioRuntime } from './runtime.js';

export interface TakeOptions extends WarningOptions {
  /** The files that it names. By default they come from beside it, when it has a URL or a path. */
  files?: Files;
  /** Its name in messages, and the path that its files are relative to. */
  name?: string;
  /** Let its models' URIs leave their folders. The take's own paths may lead anywhere, as a command line's may. */
  allowOutside?: boolean;
}

function closer({ c }: StudioRuntime, take: number, player: number, models: Model[]): () => void {
  return () => {
    c.take_player_destroy(player);
    c.take_close(take);
    for (const model of models) model.dispose();
  };
}

/** A model, a graph and a timed script, playing. Its animator and models are disposed of with it. */
export class Take extends Handle {
  /** @internal */
  static override readonly name = 'Take';
  /** The character's, and then those of its attachments. */
  readonly models: readonly Model[];
  /** It may be driven between steps. */
  readonly animator: Animator;
  readonly duration: number;
  readonly #c: StudioRuntime['c'];
  readonly #poses: Pose[];

  /** @internal It takes over both. */
  constructor(runtime: StudioRuntime, take: number, player: number) {
    const { c } = runtime;
    const model = (index: number) => c.sinew_model_retain(c.take_model(take, index));
    const models = times(c.take_model_count(take), (index) => new Model(runtime, model(index)));
    super(runtime, player, closer(runtime, take, player, models));
    this.#c = c;
    this.models = Object.freeze(models);
    this.duration = c.take_duration(take);
    this.animator = new Animator(models[0], new Adopted(c.take_player_animator(player), {}, this));
    this.#poses = models.map((each, index) => new Pose(each, () => this.#pose(index)));
  }

  get time(): number {
    return this.#c.take_player_time(this.address);
  }

  /** Runs the commands that are due, and updates the character and its attachments. */
  advance(dt: number): void {
    this.animator.generation++;
    this.#c.take_player_advance(this.address, dt);
  }

  /** Drops the commands that are still to run, leaving the animator to the caller. */
  skipScript(): void {
    this.#c.take_player_skip_commands(this.address);
  }

  /** What to draw: the character and whatever is attached now, where root motion has carried them. */
  get characters(): Character[] {
    const { position, yaw } = this.#c.take_player_placement(this.address);
    const placement = { translation: position, rotation: [0, Math.sin(yaw / 2), 0, Math.cos(yaw / 2)] };
    return this.#poses.flatMap((pose, index) =>
      this.#c.take_player_pose(this.address, index) ? { pose, placement, hiddenParts: this.#hiddenParts(index) } : [],
    );
  }

  /** By parameter, in the animator's present graph: what a slider has to reach. */
  get landmarks(): Map<string, Landmarks> {
    return findLandmarks(this.runtime as StudioRuntime, this.#c.sinew_animator_graph(this.animator.address));
  }

  #hiddenParts(model: number): number[] {
    const flags = this.#c.take_player_hidden(this.address, model);
    const count = flags && this.#c.sinew_model_part_count(this.models[model].kept);
    return [...this.runtime.heap.bytes(flags, count)].flatMap((hidden, part) => (hidden ? part : []));
  }

  #pose(model: number): number {
    const pose = this.#c.take_player_pose(this.address, model);
    if (!pose) throw new SinewError('ARGUMENT', 'the take has detached the model of this pose');
    return pose;
  }
}

function play(runtime: StudioRuntime, take: number): Take {
  const { c } = runtime;
  let player = 0;
  try {
    player = c.take_player_create(take);
    c.take_player_step(player);
  } catch (error) {
    closer(runtime, take, player, [])();
    throw error;
  }
  return new Take(runtime, take, player);
}

/** @internal */
export async function openTake(runtime: StudioRuntime, source: Source, options: TakeOptions): Promise<Take> {
  const { c, reporter } = runtime;
  const { files, allowOutside } = check.keys(options, ['files', 'name', 'allowOutside', 'onWarning']);
  const opened = await openSource(source, files);
  const name = options.name ?? opened.name ?? 'take';
  const fetchFile = async (path: string, namer?: string) =>
    path === name ? opened.bytes : opened.fetchFile(path, allowOutside ? undefined : namer);
  return loadWithFiles(runtime, fetchFile, options, (reader) =>
    play(runtime, c.take_open(name, { allowOutside, reporter, reader })),
  );
}
