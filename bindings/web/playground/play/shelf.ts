import { normalize } from '../document/paths.js';
import type { Files } from '../document/project.js';

export type Finder = (path: string) => Blob | undefined;

/** Hands a project's files to a load. It takes in those that `more` finds, and notes those that nobody has. */
export class Shelf {
  readonly missing = new Set<string>();

  constructor(
    public files: Files,
    private readonly more?: Finder,
  ) {}

  readonly find: Finder = (name) => {
    const path = normalize(name);
    const own = this.files.get(path);
    const found = own ?? this.more?.(path);
    if (!found) this.missing.add(path);
    else if (!own) this.files = new Map([...this.files, [path, found]]);
    return found;
  };
}
