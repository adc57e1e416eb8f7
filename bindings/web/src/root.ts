import type { Runtime } from './wasm/runtime.js';

/** A part of a node's motion in model space. */
export type RootPart = 'X' | 'Y' | 'Z' | 'YAW';

/** Where a character stands, and its heading about +Y. */
export interface Place {
  position: ArrayLike<number>;
  /** 0 by default. */
  yaw?: number;
}

/** @internal */
export const ON_THE_GROUND: readonly RootPart[] = ['X', 'Z', 'YAW'];

const ROOT_PARTS = { names: [] as string[] };

/** @internal As the C library's flags. */
export function rootPartBits({ c, heap }: Runtime, parts: readonly RootPart[]): number {
  const { names } = ROOT_PARTS;
  if (!names.length)
    for (let name; (name = c.sinew_enum_name('ROOT_PART', names.length));) names.push(name.toUpperCase());
  return heap.flags(ROOT_PARTS, parts, 'parts');
}
