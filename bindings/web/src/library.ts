// An animator holds clips by name, where PlayCanvas's layers take tracks. This lets a `Clip` stand for a track.
import type { Clip } from './clip.js';
import { times } from './wasm/heap.js';
import type { Runtime } from './wasm/runtime.js';

/** What an animator tells its clips apart by. */
type Label = Pick<Clip, 'name' | 'alias'>;

const textOf = ({ name, alias }: Label) => `${name}\0${alias ?? ''}`;

/** @internal The clips that a C animator has. */
export function listClips({ c }: Runtime, animator: number): (Label & { address: number })[] {
  return times(c.sinew_animator_clip_count(animator), (index) => {
    const address = c.sinew_animator_clip(animator, index);
    return { address, name: c.sinew_clip_name(address), alias: c.sinew_clip_alias(address) || null };
  });
}

/** @internal A clip's name if that finds none of the others, else its alias, else its name with a number. */
export function freeName({ name, alias }: Label, others: Label[]): string {
  const taken = new Set(others.flatMap((other) => [other.name, other.alias]));
  let free = alias && taken.has(name) ? alias : name;
  for (let number = 2; taken.has(free); number++) free = `${name} ${number}`;
  return free;
}

/** @internal Which `Clip` each of an animator's clips was copied from. */
export class ClipOrigins {
  #origins = new Map<string, WeakRef<Clip>>();
  #shared = false;

  /** Copies nothing until either changes, since a crowd has many. */
  clone(): ClipOrigins {
    const clone = new ClipOrigins();
    clone.#origins = this.#origins;
    clone.#shared = this.#shared = true;
    return clone;
  }

  record(copy: Label, origin: Clip): void {
    if (this.#shared) [this.#origins, this.#shared] = [new Map(this.#origins), false];
    this.#origins.set(textOf(copy), new WeakRef(origin));
  }

  isFrom(copy: Label, origin: Clip): boolean {
    return this.#origins.get(textOf(copy))?.deref() === origin;
  }
}
