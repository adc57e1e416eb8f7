// The files of one drop, and what became of each.
import { bestMatch, normalize, relative } from '../document/paths.js';
import type { Dropped } from './dropped.js';
import type { Notice } from './store.js';
import { reasons } from './tasks.js';

export const LEFT_OUT = 'Left out';
const MOST_REASONS = 3;

const UNUSED: Record<Dropped['kind'], string> = {
  model: 'the take does not name it',
  take: 'another take was opened; open this one by itself',
  graph: 'it is not the only graph; drop it by itself to use it',
  other: 'it is no model, motion, graph or take, and none of those names it',
};

export class Pile {
  /** The folder of the drop that is the project's own. */
  root = '';
  /** The path that each file has in the project. */
  #placed = new Map<Dropped, string>();
  #uses = new Map<Dropped, string>();

  constructor(readonly files: Dropped[]) {}

  /** Those that are neither used nor ruled out. */
  spare(kind: Dropped['kind']): Dropped[] {
    return this.files.filter((file) => file.kind === kind && !file.fault && !this.#uses.has(file));
  }

  use(file: Dropped, how: string, path?: string): void {
    this.#uses.set(file, how);
    if (path !== undefined) this.#placed.set(file, normalize(path));
  }

  leaveOut(file: Dropped, why: string): void {
    this.#uses.delete(file);
    this.#placed.delete(file);
    file.fault = why;
  }

  /** Tries to use a file. If that throws, it is left out, and the files that it took are spare again. */
  async attempt<Result>(file: Dropped, use: () => Promise<Result>): Promise<Result | undefined> {
    const before = [this.root, new Map(this.#placed), new Map(this.#uses)] as const;
    try {
      return await use();
    } catch (error) {
      [this.root, this.#placed, this.#uses] = before;
      this.leaveOut(file, reasons(error).slice(0, MOST_REASONS).join('; '));
    }
  }

  /** The file for a path that a model or a take names. No file stands for two paths. */
  take(path: string): Dropped | undefined {
    const known = this.files.find((file) => this.#placed.get(file) === path);
    if (known) return known;
    const free = this.files.filter((file) => !this.#uses.has(file));
    const paths = free.map((file) => relative(this.root, file.path));
    const match = bestMatch(path, paths);
    const file = match === undefined ? undefined : free[paths.indexOf(match)];
    if (!file || file.fault) return undefined;
    this.use(file, `used as ${path}`, path);
    return file;
  }

  /** Names every file that was left out, and then those that were used. */
  report(headline: string): Notice {
    const left = this.files.filter((file) => !this.#uses.has(file));
    const lines = [
      ...left.map(({ path, fault, kind }) => `${LEFT_OUT} ${path}: ${fault ?? UNUSED[kind]}`),
      ...[...this.#uses].map(([{ path }, how]) => `${path}: ${how === `used as ${path}` ? 'used' : how}`),
    ];
    return { headline, lines, isError: left.length === this.files.length, isPassing: !left.length };
  }
}
