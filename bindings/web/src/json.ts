import { SinewError } from './error.js';
import { toBytes, type Bytes } from './source.js';
import * as check from './wasm/check.js';

/** JSON text, as a string or as a file's bytes. Comments and trailing commas are allowed. */
export type JsonText = string | Bytes;

/** @internal JSON.stringify, except that it refuses what it would otherwise lose without a word. */
export function toJson(data: unknown, name: string): string {
  const keep = (key: string, value: unknown): unknown => {
    const lost = typeof value === 'number' ? !Number.isFinite(value) : value instanceof Map || value instanceof Set;
    if (lost || value instanceof Promise) check.refuse(key ? `"${key}" in ${name}` : name, 'plain, finite data', value);
    return value;
  };
  try {
    return JSON.stringify(data, keep) ?? check.refuse(name, 'an object or JSON text', data);
  } catch (error) {
    throw error instanceof SinewError ? error : new SinewError('ARGUMENT', `${name}: ${(error as Error).message}`);
  }
}

/** @internal */
export function jsonBytes(data: unknown, name: string): Uint8Array {
  // A path or a node's name would otherwise be reported as a fault of syntax.
  if (typeof data === 'string' && !data.includes('{'))
    check.refuse(name, "an object, JSON text or a file's bytes", data);
  return toBytes(data) ?? new TextEncoder().encode(typeof data === 'string' ? data : toJson(data, name));
}
