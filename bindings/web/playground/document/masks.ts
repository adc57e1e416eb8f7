// Edits a mask entry by entry, so that what the user did not touch keeps its spelling, roles such as @spine included.
import type { MaskEntry, MaskOptions, Model } from 'sinew/studio';
import type { MaskJson } from './graph.js';

type Entry = Exclude<MaskEntry, boolean>;

const expand = (entry: MaskEntry | undefined): Entry | undefined => {
  const full = entry === true ? {} : entry || undefined;
  return full?.value === false && !full.children ? undefined : full;
};

function entryFor(weight: number, more: Entry): MaskEntry {
  const entry = { ...more, ...(weight !== 1 && { weight }) };
  return Object.keys(entry).length ? entry : true;
}

/** A model's tree of nodes, and the masks over it. */
export class Skeleton {
  /** Each node's, and last the roots. */
  readonly children: number[][];
  readonly #found = new Map<string, number>();

  constructor(
    readonly model: Model,
    private readonly options: MaskOptions,
  ) {
    this.children = [...model.nodes, null].map(() => []);
    model.nodes.forEach(({ parent }, node) => this.children.at(parent)!.push(node));
  }

  get roots(): number[] {
    return this.children.at(-1)!;
  }

  /** The node that a mask's key names, or -1. */
  find(key: string): number {
    if (!this.#found.has(key)) this.#found.set(key, this.#search(key));
    return this.#found.get(key)!;
  }

  /** The plainest key that names a node and no other. A key such as `_hand` would be read as a note. */
  keyOf(node: number): string {
    const keys = [this.model.nodes[node].name, this.model.nodePath(node)];
    return keys.find((key) => !/^(comment$|extras$|[_$]|\/\/|$)/.test(key) && this.find(key) === node) ?? `#${node}`;
  }

  /** What the library makes of a mask: each node's weight, and those of its morph targets. */
  weigh(mask: MaskJson | null | undefined): { nodes: number[]; targets: number[][] } {
    const { nodes } = this.model;
    const loaded = mask && this.#load(mask);
    const weight = (node: number, target?: number) => (mask ? (loaded?.weight(node, target) ?? 0) : 1);
    const targets = nodes.map(({ targets }, node) => targets.map((_, target) => weight(node, target)));
    const weights = { nodes: nodes.map((_, node) => weight(node)), targets };
    loaded?.dispose();
    return weights;
  }

  /** Gives one weight to a node and all below it. */
  withBranch(mask: MaskJson | null | undefined, node: number, weight: number): MaskJson {
    const entries = Object.entries(this.#explicit(mask));
    const result = Object.fromEntries(entries.filter(([key]) => !this.lineage(this.find(key)).includes(node)));
    if (this.#inherited(result, node) !== weight)
      result[this.#keyIn(mask ?? {}, node)] = entryFor(weight, { children: true });
    return result;
  }

  /** Gives a weight to a node alone, or only to some of its morph targets. Those below it keep theirs. */
  withNode(mask: MaskJson | null | undefined, node: number, weight: number, targets?: string[]): MaskJson {
    let result = { ...this.#explicit(mask) };
    const key = this.#keyIn(result, node);
    if (expand(result[key])?.children) {
      const before = this.weigh(result).nodes;
      delete result[key];
      // The entry covered the branch, so its children get entries that do.
      const handDown = (parent: number, weight: number): void => {
        for (const child of this.children[parent]) {
          const childKey = this.#keyIn(result, child);
          const own = expand(result[childKey]);
          if (!own) result = { ...result, [childKey]: entryFor(weight, { children: true }) };
          else if (!own.children) handDown(child, weight);
        }
      };
      handDown(node, expand(this.#explicit(mask)[key])!.weight ?? before[node]);
    }
    if (!targets && this.#inherited(result, node) === weight) delete result[key];
    else result[key] = entryFor(weight, targets ? { targets } : {});
    return result;
  }

  #explicit(mask: MaskJson | null | undefined): MaskJson {
    return mask ?? Object.fromEntries(this.roots.map((root) => [this.keyOf(root), { children: true }]));
  }

  #keyIn(mask: MaskJson, node: number): string {
    return Object.keys(mask).find((key) => this.find(key) === node) ?? this.keyOf(node);
  }

  /** A node and its ancestors, upwards. */
  lineage(node: number): number[] {
    const lineage = [];
    for (; node >= 0; node = this.model.nodes[node].parent) lineage.push(node);
    return lineage;
  }

  #inherited(mask: MaskJson, node: number): number {
    const entries = new Map(Object.entries(mask).map(([key, entry]) => [this.find(key), expand(entry)]));
    const above = this.lineage(node).slice(1);
    const entry = above.map((each) => entries.get(each)).find((each) => each?.children);
    return !entry || entry.targets ? 0 : (entry.weight ?? 1);
  }

  #load(mask: MaskJson) {
    try {
      return this.model.createMask(mask, { ...this.options, skipUnknown: true });
    } catch {
      return undefined; // the graph's problems say why
    }
  }

  #search(key: string): number {
    try {
      return this.model.findNode(key);
    } catch {
      // A mask has further readings of a path, such as one that starts with the entity's name.
      const mask = this.#load({ [key]: true });
      const node = this.model.nodes.findIndex((_, index) => mask?.weight(index));
      mask?.dispose();
      return node;
    }
  }
}
