// Opens demos, saved projects and links. The one that was open stays saved.
import { player } from '../play/player.js';
import { Stage } from '../play/stage.js';
import { forget, listSaved, loadSaved, type Saved } from './database.js';
import { DEMOS, fetchDemo } from './demos.js';
import { mayLeave } from './saving.js';
import { followLink, LINK_PREFIX } from './share.js';
import { agreed, begin, commit, editor, setEditor } from './store.js';
import { run } from './tasks.js';

const FIRST_DEMO = 'character';

async function find(id: string) {
  if (id.startsWith(LINK_PREFIX)) return followLink(id);
  const saved = await loadSaved(id).catch(() => undefined); // a browser may refuse its storage
  if (saved) return saved;
  if (!DEMOS.has(id)) throw new Error('this browser has no such project. To send someone a demo, use Share.');
  return { project: await fetchDemo(id) };
}

export async function openProject(id: string): Promise<void> {
  const failure = id.startsWith(LINK_PREFIX) ? 'The link was not opened' : 'The project was not opened';
  await run('Loading…', failure, async () => {
    if (id === editor().project?.id) return;
    const work = await find(id);
    const stage = await Stage.open(work.project);
    if (!(await mayLeave())) return stage.dispose();
    player.offer(stage);
    if (editor().project) setEditor({ notice: undefined });
    begin(work);
  });
  // After a link that was not opened, a reload must still find the open project.
  const open = editor().project;
  if (open) history.replaceState(null, '', `#${open.id}`);
}

/** What the address names, or else the latest work, or else a demo. */
export async function openFirst(): Promise<void> {
  const latest = (await listSaved().catch(() => []))[0]?.id;
  for (const id of [location.hash.slice(1), latest, FIRST_DEMO]) if (id && !editor().project) await openProject(id);
}

export async function resetDemo(): Promise<void> {
  if (!(await agreed('Reset the demo?', 'Your changes to it go. Undo brings them back.', 'Reset'))) return;
  return run('Loading…', 'The demo was not reset', async () => {
    const { id, demo } = editor().project!;
    commit({ ...(await fetchDemo(demo!)), id });
  });
}

export async function deleteProject({ id, name }: Saved): Promise<void> {
  const text = 'Its graph and its copies of your files leave this browser. This cannot be undone.';
  if (!(await agreed(`Delete ${name}?`, text, 'Delete'))) return;
  if (id === editor().project?.id) await openProject(FIRST_DEMO);
  if (id !== editor().project?.id) await forget(id);
}
