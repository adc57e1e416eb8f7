// WebAssembly turns any value into a number without complaint, so arguments are checked before they cross.
import { SinewError } from '../error.js';

function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 80));
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  const kind = value.constructor?.name ?? 'Object';
  return 'length' in value ? `${kind}(${String(value.length)})` : `${/^[AEIO]/.test(kind) ? 'an' : 'a'} ${kind}`;
}

export function refuse(name: string, wanted: string, value: unknown): never {
  throw new SinewError('ARGUMENT', `${name} must be ${wanted}, not ${describe(value)}`);
}

export function int(value: unknown, name: string): number {
  return typeof value === 'number' && value === (value | 0) ? value : refuse(name, 'a whole number', value);
}

export function unsigned(value: unknown, name: string): number {
  return typeof value === 'number' && value === value >>> 0 ? value : refuse(name, 'a whole number from 0', value);
}

export function double(value: unknown, name: string): number {
  return typeof value === 'number' ? value : refuse(name, 'a number', value);
}

export function bool(value: unknown, name: string): number {
  return typeof value === 'boolean' ? +value : refuse(name, 'true or false', value);
}

export function index(value: unknown, count: number, name: string): number {
  const checked = int(value, name);
  if (checked >= 0 && checked < count) return checked;
  throw new SinewError('ARGUMENT', `there is no ${name} ${checked}: there ${count === 1 ? 'is' : 'are'} ${count}`);
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

export function list<T extends ArrayLike<unknown>>(value: T, name: string, length?: number): T {
  if (isList(value) && (length ?? value.length) === value.length) return value;
  return refuse(name, length === undefined ? 'an array' : `an array of ${length}`, value);
}

export function object<T>(value: T, name: string): T {
  return typeof value === 'object' && value !== null && !isList(value) ? value : refuse(name, 'an object', value);
}

/** Options without a misspelt key. */
export function keys<T>(value: T, known: readonly string[], name = 'options'): T {
  for (const key in object(value, name)) {
    if (!known.includes(key) && Object.hasOwn(value as object, key))
      refuse(`each key of ${name}`, `one of ${known.join(', ')}`, key);
  }
  return value;
}

export function instance<T>(value: unknown, type: { prototype: T; name: string }, name: string): T {
  const matches = Object.prototype.isPrototypeOf.call(type.prototype, value as object);
  return matches ? (value as T) : refuse(name, `a sinew ${type.name}`, value);
}

/** The caller's array for a result of `length` floats, or a new one. */
export function output(out: Float32Array | undefined, length: number, name = 'out'): Float32Array {
  if (out === undefined) return new Float32Array(length);
  return out instanceof Float32Array && out.length >= length
    ? out
    : refuse(name, `a Float32Array of ${length} or more`, out);
}
