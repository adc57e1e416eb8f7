// Starts the editor.
import { createRoot } from 'react-dom/client';
import { App } from './ui/App.js';
import { keepSaving } from './work/saving.js';
import { openProject } from './work/projects.js';
import { redo, undo } from './work/store.js';
import { fail } from './work/tasks.js';

// For the browser's console, and for tests.
export { player } from './play/player.js';

addEventListener('keydown', (event) => {
  const key = event.key.toLowerCase();
  // Text that is being typed has the browser's own undo.
  const typing = (event.target as Element).matches?.('[data-typing]');
  if (!(event.ctrlKey || event.metaKey) || typing || !['z', 'y'].includes(key)) return;
  event.preventDefault();
  (key === 'y' || event.shiftKey ? redo : undo)();
});
addEventListener('hashchange', () => location.hash && void openProject(location.hash.slice(1)));
addEventListener('error', ({ error }) => error && fail('That did not work', error));
addEventListener('unhandledrejection', ({ reason }) => fail('That did not work', reason));

keepSaving();
createRoot(document.getElementById('root')!).render(<App />);
