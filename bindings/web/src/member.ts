import type { Animator } from './animator.js';
import { SinewError } from './error.js';

/** A named part of an animator. It outlasts a change of graph, as long as the new graph has its name. */
export abstract class Member {
  readonly animator: Animator;
  readonly name: string;
  readonly #find: (animator: number, name: string) => number;
  #index = -1;
  #generation = -1;
  #removed = false;

  /** @internal */
  constructor(animator: Animator, name: string, find: (animator: number, name: string) => number) {
    this.animator = animator;
    this.name = name;
    this.#find = find;
  }

  /** Its place among the animator's others. */
  get index(): number {
    if (this.#removed)
      throw new SinewError('NOT_FOUND', `the ${this.constructor.name} "${this.name}" has been removed`);
    if (this.#generation !== this.animator.generation) {
      this.#index = this.#find(this.animator.address, this.name);
      this.#generation = this.animator.generation;
    }
    return this.#index;
  }

  /** @internal */
  markRemoved(): void {
    this.#removed = true;
  }

  /** @internal The animator's address. */
  get host(): number {
    return this.animator.address;
  }

  /** @internal */
  get c(): Animator['c'] {
    return this.animator.c;
  }
}
