import { Clip } from '../clip.js';
import type { WarningOptions } from '../error.js';
import { Handle, addressOf, freeing, requireModule } from '../handle.js';
import { Layer } from '../layer.js';
import { Model } from '../model.js';
import { Pose } from '../pose.js';
import { rootPartBits, type RootPart } from '../root.js';
import * as check from '../wasm/check.js';
import { toolsOf, type ToolsRuntime } from './runtime.js';

/** How a retargeted clip keeps one foot's contacts with the ground. */
export interface ContactNames {
  /** An event to add at each footfall. */
  event?: string;
  /** A property of the new model, one float wide: 1 while the foot is down, and otherwise 0. */
  property?: string;
}

/** A run of nodes in each model, from an ancestor down to a descendant. */
export interface ChainPair {
  from: string;
  fromEnd?: string;
  to: string;
  toEnd?: string;
  /** Bends from its own rest pose, where otherwise it points as the source does. */
  keepShape?: boolean;
  /** Its last node is a foot, to be planted. */
  leg?: boolean;
  contact?: ContactNames;
}

export interface RetargetOptions extends WarningOptions {
  /** Chains override roles. Unless both models are humanoids, the first starts at the node that travels. */
  chains?: readonly ChainPair[];
  /** A clip of the motion's model that stands or walks, to learn from where its rest pose makes no sense. */
  example?: Clip;
  /** Radians by which the arms are held further from a wide body. */
  armSpread?: number;
  /** Does not plant the feet. */
  looseFeet?: boolean;
  /** For additive layers: the source's rest pose gives the new model's. */
  additive?: boolean;
  /** A node above the new hips that takes their travel. */
  rootNode?: string;
  /** What it takes: `X` and `Z` by default. */
  rootParts?: readonly RootPart[];
  leftFoot?: ContactNames;
  rightFoot?: ContactNames;
}

const OPTIONS = [
  'chains',
  'example',
  'armSpread',
  'looseFeet',
  'additive',
  'rootNode',
  'rootParts',
  'leftFoot',
  'rightFoot',
  'onWarning',
];
const CHAIN_KEYS = ['from', 'fromEnd', 'to', 'toEnd', 'keepShape', 'leg', 'contact'];

const contactOf = (names: ContactNames = {}) => check.keys(names, ['event', 'property'], 'a contact');

function create(runtime: ToolsRuntime, from: Model, to: Model, options: RetargetOptions): number {
  const { chains = [], example, rootParts, leftFoot, rightFoot } = check.keys(options, OPTIONS);
  const { armSpread, looseFeet, additive, rootNode } = options;
  if (!Array.isArray(chains)) check.refuse('chains', 'an array', chains);
  const described = {
    fromModel: from.address,
    toModel: addressOf(runtime, to, Model, 'to'),
    chains: chains.map((chain) => ({ ...check.keys(chain, CHAIN_KEYS, 'a chain'), contact: contactOf(chain.contact) })),
    chainCount: chains.length,
    example: example && addressOf(runtime, example, Clip, 'example'),
    armSpread,
    looseFeet,
    additive,
    rootNode,
    rootParts: rootParts && rootPartBits(runtime, rootParts),
    leftFoot: contactOf(leftFoot),
    rightFoot: contactOf(rightFoot),
    reporter: runtime.reporter,
  };
  return runtime.collect(options, () => runtime.c.sinew_retargeter_create(from.rig, to.rig, described));
}

/** Moves clips and live poses from one model to another, whatever their names, axes, rest poses and builds. */
export class Retargeter extends Handle {
  /** @internal */
  static override readonly name = 'Retargeter';
  constructor(from: Model, to: Model, options: RetargetOptions = {}) {
    const runtime = toolsOf(from, Model, 'from');
    const address = create(runtime, from, to, options);
    super(runtime, address, freeing(runtime.c.sinew_retargeter_destroy, address));
  }

  get #c(): ToolsRuntime['c'] {
    return (this.runtime as ToolsRuntime).c;
  }

  /** A clip for the new model, with the name, length and events of one of the motion's. */
  moveClip(clip: Clip, options: WarningOptions = {}): Clip {
    const { runtime } = this;
    const c = this.#c;
    const address = addressOf(runtime, clip, Clip, 'clip');
    check.keys(options, ['onWarning']);
    return runtime.collect(options, () => new Clip(runtime, c.sinew_retargeter_move_clip(this.address, address)));
  }

  /** Gives a layer that plays poses one of the motion's model, `dt` seconds after the last. */
  drive(pose: Pose, layer: Layer, dt: number): void {
    const c = this.#c;
    requireModule(this.runtime, check.instance(pose, Pose, 'pose').model, 'pose');
    requireModule(this.runtime, check.instance(layer, Layer, 'layer').animator, 'layer');
    c.sinew_retargeter_drive(this.address, pose.address, dt, layer.host, layer.index);
  }

  /** Forgets where the feet stand, so that the next pose depends on no earlier one. */
  reset(): void {
    const c = this.#c;
    c.sinew_retargeter_reset(this.address);
  }
}

/** A clip of the model `from`, made over for the model `to`. */
export function retargetClip(clip: Clip, from: Model, to: Model, options: RetargetOptions = {}): Clip {
  const retargeter = new Retargeter(from, to, options);
  try {
    return retargeter.moveClip(clip, { onWarning: options.onWarning });
  } finally {
    retargeter.dispose();
  }
}
