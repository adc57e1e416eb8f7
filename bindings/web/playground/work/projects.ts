// Opens demos, saved projects and links. The one that was open stays saved.
import { player } from '../play/player.js';
import { Stage } from '../play/stage.js';
import { DEMOS, fetchDemo } from './demos.js';
import { followLink, LINK_PREFIX } from './share.js';
import { forget, listSaved, loadSaved, type Saved } from './storage.js';
import { ask, begin, commit, editor, setEditor } from './store.js';
import { run } from './tasks.js';

const FIRST_DEMO = 'character';

async function find(id: string) {
  if (id.startsWith(LINK_PREFIX)) return followLink(id);
  const saved = await loadSaved(id).catch(() => undefined); // a browser may refuse its storage
  if (saved) return saved;
  if (!DEMOS.has(id)) throw new Error('this browser has no such project. To send someone a demo, use Share.');
  return { project: await fetchDemo(id), values: undefined };
}

export function openProject(id: string): Promise<void> {
  const failure = id.startsWith(LINK_PREFIX) ? 'The link was not opened' : 'The project was not opened';
  return run('Loading…', failure, async () => {
    if (id === editor().project?.id) return;
    const { project, values } = await find(id);
    player.offer(await Stage.open(project));
    if (editor().project) setEditor({ notice: undefined });
    begin(project, values);
  });
}

/** What the address names, or else the latest work, or else a demo. */
export async function openFirst(): Promise<void> {
  const latest = (await listSaved().catch(() => []))[0]?.id;
  for (const id of [location.hash.slice(1), latest, FIRST_DEMO]) if (id && !editor().project) await openProject(id);
}

export async function resetDemo(): Promise<void> {
  if ((await ask('Reset the demo?', 'Your changes to it go. Undo brings them back until you leave it.', 'Reset')) !== 0)
    return;
  return run('Loading…', 'The demo was not reset', async () => {
    const { id, demo } = editor().project!;
    commit({ ...(await fetchDemo(demo!)), id });
  });
}

export async function deleteProject({ id, name }: Saved): Promise<void> {
  const text = 'Its graph and its copies of your files leave this browser. This cannot be undone.';
  if ((await ask(`Delete ${name}?`, text, 'Delete')) === 0) await forget(id);
}
