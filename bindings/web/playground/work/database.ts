// Projects in the browser's IndexedDB. Each step of undo and each file is a record that is written once.
import { createStore, promisifyRequest } from 'idb-keyval';
import { unfold } from '../document/forms.js';
import { descendants } from '../document/graph.js';
import { newId, type Files, type Project } from '../document/project.js';
import { counted } from '../document/removals.js';
import type { Work } from './store.js';

/** The one record of a project that changes. It names the others by their keys. */
export interface Saved extends Omit<Work, 'project' | 'past' | 'future'> {
  id: string;
  name: string;
  about: string;
  time: number;
  steps: string[];
  /** The step that is shown. Those after it can be redone. */
  present: number;
}

type Step = Omit<Project, 'files'> & { files: string };

const database = createStore('sinew-projects', 'projects');
const headKey = (id: string) => `project:${id}`;
const startingWith = (prefix: string) => IDBKeyRange.bound(prefix, `${prefix}\uffff`);
const partsOf = (id: string) => startingWith(`${id}/`);

/** What the database holds of each project, as far as this page knows: its time, and the key of each part. */
const known = new Map<string, { time: number; keys: Map<object, string> }>();

export const isSaved = (id: string): boolean => known.has(id);

export async function listSaved(): Promise<Saved[]> {
  const saved = await database('readonly', (store) =>
    promisifyRequest<Saved[]>(store.getAll(startingWith(headKey('')))),
  );
  return saved.sort((a, b) => b.time - a.time);
}

export async function loadSaved(id: string): Promise<Work | undefined> {
  const [saved, names, records] = await database('readonly', (store) =>
    Promise.all([
      promisifyRequest<Saved | undefined>(store.get(headKey(id))),
      promisifyRequest(store.getAllKeys(partsOf(id))),
      promisifyRequest<unknown[]>(store.getAll(partsOf(id))),
    ]),
  );
  if (!saved) return undefined;
  const stored = new Map(names.map((name, index) => [name, records[index]]));
  const parts = new Map<string, object>();
  const part = <Record, Part extends object>(key: string, build: (record: Record) => Part): Part => {
    if (!parts.has(key)) parts.set(key, build(stored.get(key) as Record));
    return parts.get(key) as Part;
  };
  const files = (list: [string, string][]): Files =>
    new Map(list.map(([path, key]) => [path, part(key, (blob: Blob) => blob)]));
  const steps = saved.steps.map((key) => part(key, (step: Step) => ({ ...step, files: part(step.files, files) })));
  const { time, present, values, muted, solo, draft } = saved;
  known.set(id, { time, keys: new Map([...parts].map(([key, each]) => [each, key])) });
  const history = { past: steps.slice(0, present), future: steps.slice(present + 1) };
  return { project: steps[present], ...history, values, muted, solo, draft };
}

export async function forget(id: string): Promise<void> {
  known.delete(id);
  await database('readwrite', (store) => {
    store.delete(headKey(id));
    store.delete(partsOf(id));
    return promisifyRequest(store.transaction);
  });
}

function summary({ graph, take, sealed }: Project): string {
  const { layers } = unfold(graph);
  const contents = [counted(layers.length, 'layer'), counted(layers.flatMap(descendants).length, 'state')];
  return [take.model, ...(sealed ? [] : contents.flat())].join(', ');
}

/** False if another tab has changed the project since this one read it, and then nothing is written. */
export function save({ project, past, future, ...rest }: Work): Promise<boolean> {
  const { id, name } = project;
  return database('readwrite', async (store) => {
    const stored = await promisifyRequest<Saved | undefined>(store.get(headKey(id)));
    // Another tab may have deleted it.
    const last = stored && known.get(id);
    if (stored?.time !== last?.time) return false;
    const keys = new Map<object, string>();
    const keep = (part: object, describe: () => unknown): string => {
      if (keys.has(part)) return keys.get(part)!;
      const [key, record] = [last?.keys.get(part) ?? `${id}/${newId()}`, describe()];
      if (!last?.keys.has(part)) store.put(record, key);
      keys.set(part, key);
      return key;
    };
    const keepFiles = (files: Files) =>
      keep(files, () => [...files].map(([path, blob]) => [path, keep(blob, () => blob)]));
    const time = Math.max(Date.now(), (stored?.time ?? 0) + 1);
    try {
      const steps = [...past, project, ...future].map((step) =>
        keep(step, () => ({ ...step, files: keepFiles(step.files) })),
      );
      const saved: Saved = { ...rest, id, name, about: summary(project), time, steps, present: past.length };
      store.put(saved, headKey(id));
    } catch (error) {
      store.transaction.abort();
      throw error;
    }
    for (const [part, key] of last?.keys ?? []) if (!keys.has(part)) store.delete(key);
    await promisifyRequest(store.transaction);
    known.set(id, { time, keys });
    return true;
  });
}
