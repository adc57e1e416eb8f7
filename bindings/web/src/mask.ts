import { SinewError } from './error.js';
import { freeing, Handle } from './handle.js';
import { jsonBytes, type JsonText } from './json.js';
import type { Model } from './model.js';
import type { Key } from './types.js';
import * as check from './wasm/check.js';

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

/** An immutable weight for each node and morph target of a model. */
export class Mask extends Handle {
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

/** @internal */
export function loadMask(model: Model, data: MaskData | JsonText, paths: PathOptions): Mask {
  const { c, reporter } = model.runtime;
  const text = jsonBytes(data, 'the mask');
  const address = c.sinew_mask_load_memory(text, text.length, model.rig, paths, { name: 'mask', reporter });
  if (!address) throw new SinewError('ARGUMENT', 'the mask is null: for no mask, pass null in place of a Mask');
  return new Mask(model, address);
}
