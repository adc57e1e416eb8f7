import { SinewError, type WarningOptions } from './error.js';
import { addressOf, freeing, Handle } from './handle.js';
import { jsonBytes, type JsonText } from './json.js';
import type { Model } from './model.js';
import type { Key } from './types.js';
import * as check from './wasm/check.js';
import type { Runtime } from './wasm/runtime.js';

/** What a mask says of one node. `true` is the node alone. */
export type MaskEntry =
  | boolean
  | {
      value?: boolean;
      /** Also everything below it. */
      children?: boolean;
      /** 0 to 1; 0 cuts a subtree out. */
      weight?: number;
      /** Only these morph targets, and not the transform. */
      targets?: readonly Key[];
    };

/** A mask as in PlayCanvas: entries by path. One without entries covers nothing. */
export type MaskData = Readonly<Record<string, MaskEntry>>;

/** Where the paths in masks start. */
export interface PathOptions {
  /** The node that whole paths start from. */
  rootBone?: string;
  /** The host's name for the character. As a path on its own it means every root. */
  entityName?: string;
}

export interface MaskOptions extends PathOptions, WarningOptions {
  /** Pass over an entry that matches nothing, as PlayCanvas does, with a warning in place of an error. */
  skipUnknown?: boolean;
}

/** An immutable weight for each node and morph target of a model. */
export class Mask extends Handle {
  /** @internal */
  static override readonly name = 'Mask';
  readonly #model: Model;

  /** @internal It takes over a reference. */
  constructor(model: Model, address: number) {
    super(model.runtime, address, freeing(model.c.sinew_mask_release, address));
    this.#model = model;
  }

  /** The weight of a node's transform, or of one of its morph targets. */
  weight(node: Key, target?: Key): number {
    const { c, address } = this;
    const index = this.#model.nodeIndex(node);
    if (target === undefined) return c.sinew_mask_node_weight(address, index);
    const found =
      typeof target === 'string'
        ? c.sinew_rig_find_target(this.#model.rig, index, target)
        : check.index(target, this.#model.nodes[index].targets.length, 'target');
    return c.sinew_mask_target_weight(address, index, found);
  }

  /** The weight of a property. */
  propertyWeight(property: Key): number {
    const { c, address } = this;
    return c.sinew_mask_property_weight(address, this.#model.propertyIndex(property));
  }
}

/** @internal A new reference. */
export function loadMask(runtime: Runtime, rig: number, data: MaskData | JsonText, options: MaskOptions): number {
  const { c, reporter } = runtime;
  const { rootBone, entityName, skipUnknown } = options;
  const text = jsonBytes(data, 'the mask');
  const paths = { rootBone, entityName, skipUnknown };
  const address = runtime.collect(options, () =>
    c.sinew_mask_load_memory(text, text.length, rig, paths, { name: 'mask', reporter }),
  );
  if (!address) throw new SinewError('ARGUMENT', 'the mask is null: for no mask, pass null in place of a Mask');
  return address;
}

/** @internal Lends a mask's address. One that is given as data is loaded for the occasion. */
export function withMask<T>(
  runtime: Runtime,
  rig: number,
  mask: Mask | MaskData | JsonText | null,
  options: MaskOptions,
  use: (address: number) => T,
): T {
  if (mask === null) return use(0);
  if (mask instanceof Handle) return use(addressOf(runtime, mask, Mask, 'mask'));
  const address = loadMask(runtime, rig, mask, options);
  try {
    return use(address);
  } finally {
    runtime.c.sinew_mask_release(address);
  }
}
