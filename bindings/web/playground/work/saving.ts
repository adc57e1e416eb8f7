// Saves the open project as it changes, and never lets it go unsaved without asking.
import { newId, type Project } from '../document/project.js';
import { isSaved, save } from './database.js';
import { agreed, editor, setEditor, useEditor, workOf, type Work } from './store.js';
import { fail } from './tasks.js';

let waiting: Work | undefined;
let writing: Promise<void> | undefined;

function moveToCopy(): void {
  const id = newId();
  const moved = (step: Project) => ({ ...step, id });
  const { project, past, future } = editor();
  const notice = { headline: 'Another tab has changed this project, so your work here is saved as a copy.' };
  setEditor({ project: moved(project!), past: past.map(moved), future: future.map(moved), notice });
}

async function writeWaiting(): Promise<void> {
  try {
    for (let work; (work = waiting);) {
      waiting = undefined;
      if (!(await save(work))) moveToCopy();
    }
    setEditor({ saving: 'Saved' });
  } catch (error) {
    waiting = undefined;
    fail('This browser did not save your work. Download the take to keep it.', error);
    setEditor({ saving: 'Not saved' });
  }
  writing = undefined;
}

/** Call it just before another project is begun. It asks if the open one could not be saved. */
export async function mayLeave(): Promise<boolean> {
  await writing;
  const { saving, project } = editor();
  const text = 'This browser could not save it, so your changes would be lost. Download the take first to keep them.';
  if (saving !== 'Saved' && !(await agreed(`Leave ${project!.name}?`, text, 'Leave it unsaved'))) return false;
  setEditor({ saving: 'Saved' });
  return true;
}

export function keepSaving(): void {
  useEditor.subscribe((now, before) => {
    const { project } = now;
    const work = workOf(now);
    if (!project || (Object.keys(work) as (keyof Work)[]).every((key) => now[key] === before[key])) return;
    if (project.id !== before.project?.id) {
      history.replaceState(null, '', `#${project.id}`);
      // A demo that nobody has touched is fetched afresh.
      if (isSaved(project.id) || project.id === project.demo) return;
      // Otherwise a browser that is short of room may clear the site's data by itself.
      void navigator.storage?.persist?.().catch(() => false);
    }
    waiting = work;
    setEditor({ saving: 'Saving…' });
    writing ??= writeWaiting();
  });
  addEventListener('beforeunload', (event) => editor().saving !== 'Saved' && event.preventDefault());
}
