// Plain data that several parts of the package take or give. Times are in seconds, angles in radians, and Y is up.
import type { sinew_transform_in } from './generated/types.js';
import * as check from './wasm/check.js';

/** Something by its name or its index. A node's name may be a path, such as `Spine/Chest`. */
export type Key = string | number;

export type Vec3 = [x: number, y: number, z: number];

/** A node's place relative to its parent: scaled, then rotated, then translated. What is left out is the identity's. */
export interface Transform {
  translation?: ArrayLike<number>;
  /** A quaternion: x, y, z, w. */
  rotation?: ArrayLike<number>;
  scale?: ArrayLike<number>;
}

/** How a matrix lies in an array. `COLUMNS_4X4`, the default, is that of glTF, WebGL, three.js and PlayCanvas. */
export type Layout = 'COLUMNS_4X4' | 'ROWS_4X4' | 'COLUMNS_3X4' | 'ROWS_3X4';

/** An axis-aligned box, which is empty when `min` exceeds `max`. */
export interface Box {
  min: Vec3;
  max: Vec3;
}

/** @internal */
export function fullTransform(transform: Transform, name: string): sinew_transform_in {
  check.keys(transform, ['translation', 'rotation', 'scale'], name);
  const { translation = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] } = transform;
  return { translation, rotation, scale };
}

/** @internal Translation, rotation and scale, as in a `sinew_transform`. */
export const TRANSFORM_FLOATS = 10;
