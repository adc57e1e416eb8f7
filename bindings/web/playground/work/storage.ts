// Keeps every project in the browser's IndexedDB, as it changes.
import { createStore, delMany, get, keys, promisifyRequest } from 'idb-keyval';
import { newId, type Files, type Project } from '../document/project.js';
import { editor, setEditor, useEditor } from './store.js';
import { fail } from './tasks.js';

export interface Saved extends Omit<Project, 'files'> {
  values: ReadonlyMap<string, number | boolean>;
  time: number;
}

/** Files have a record of their own, so that an edit does not write them again. */
const records = (id: string) => [`project:${id}`, `files:${id}`];
const database = createStore('sinew-editor', 'projects');

/** What the database holds of each project, as far as this page knows. */
const known = new Map<string, { time: number; files: Files }>();
let waiting: Pick<ReturnType<typeof editor>, 'project' | 'values'>[] = [];
let writing = false;

export async function listSaved(): Promise<Saved[]> {
  const names = (await keys<string>(database)).filter((key) => key.startsWith('project:'));
  const saved = await Promise.all(names.map((key) => get<Saved>(key, database)));
  return saved.filter((each) => !!each).sort((a, b) => b.time - a.time);
}

export async function loadSaved(id: string): Promise<{ project: Project; values: Saved['values'] } | undefined> {
  const [saved, files] = (await Promise.all(records(id).map((key) => get(key, database)))) as [Saved?, Files?];
  if (!saved || !files) return undefined;
  const { values, time, ...project } = saved;
  known.set(id, { time, files });
  return { project: { ...project, files }, values };
}

export async function forget(id: string): Promise<void> {
  known.delete(id);
  await delMany(records(id), database);
}

/** False if another tab has changed the project since this one read it, and then nothing is written. */
function write({ files, ...project }: Project, values: Saved['values']): Promise<boolean> {
  return database('readwrite', async (store) => {
    const [projectKey, filesKey] = records(project.id);
    const stored = await promisifyRequest<Saved | undefined>(store.get(projectKey));
    const last = known.get(project.id);
    if (stored && stored.time !== last?.time) return false;
    const time = Math.max(Date.now(), (stored?.time ?? 0) + 1);
    store.put({ ...project, values, time }, projectKey);
    if (!stored || files !== last?.files) store.put(files, filesKey);
    await promisifyRequest(store.transaction);
    known.set(project.id, { time, files });
    return true;
  });
}

async function saveAsCopy(project: Project, values: Saved['values']): Promise<void> {
  const id = newId();
  const moved = (each: Project) => (each.id === project.id ? { ...each, id } : each);
  waiting = waiting.map((each) => ({ ...each, project: moved(each.project!) }));
  await write(moved(project), values);
  const { project: present, past, future } = editor();
  const notice = { headline: 'Another tab has changed this project, so your work here is saved as a copy.' };
  setEditor({ project: moved(present!), past: past.map(moved), future: future.map(moved), notice });
}

async function writeWaiting(): Promise<void> {
  writing = true;
  try {
    for (let next; (next = waiting.shift());)
      if (!(await write(next.project!, next.values))) await saveAsCopy(next.project!, next.values);
    setEditor({ saving: 'Saved' });
  } catch (error) {
    fail('This browser did not save your work. Download the take to keep it.', error);
    setEditor({ saving: 'Not saved' });
  }
  writing = false;
}

export function keepSaving(): void {
  useEditor.subscribe(({ project, values }, before) => {
    if (!project || (project === before.project && values === before.values)) return;
    const justOpened = project.id !== before.project?.id;
    if (justOpened) history.replaceState(null, '', `#${project.id}`);
    // A demo that nobody has touched is fetched afresh.
    if (justOpened && (known.has(project.id) || project.id === project.demo)) return;
    waiting = [...waiting.filter((each) => each.project!.id !== project.id), { project, values }];
    setEditor({ saving: 'Saving…' });
    if (!writing) void writeWaiting();
  });
  addEventListener('beforeunload', (event) => editor().saving !== 'Saved' && event.preventDefault());
}
