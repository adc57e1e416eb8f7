import { CircleHelp, Download, FolderOpen, Library, Link, Redo2, Undo2 } from 'lucide-react';
import { useState } from 'react';
import { redo, undo, useEditor } from '../work/store.js';
import { Button } from './controls.js';
import { DownloadDialog, HelpDialog, OpenDialog, ProjectsDialog, ShareDialog } from './dialogs.js';

const DIALOGS = { ProjectsDialog, OpenDialog, ShareDialog, DownloadDialog, HelpDialog };

export function Header() {
  const [open, setOpen] = useState<keyof typeof DIALOGS>();
  const name = useEditor(({ project }) => project?.name);
  const saving = useEditor(({ saving }) => saving);
  const canUndo = useEditor(({ past }) => past.length > 0);
  const canRedo = useEditor(({ future }) => future.length > 0);
  const Shown = open && DIALOGS[open];
  return (
    <header>
      <h1>
        <img src="icon.svg" alt="" width="24" height="24" />
        sinew <span>editor</span>
      </h1>
      <Button icon={Library} label="Projects and demos" onClick={() => setOpen('ProjectsDialog')}>
        <span className="wide">Projects</span>
      </Button>
      <Button icon={FolderOpen} label="Open files" onClick={() => setOpen('OpenDialog')}>
        <span className="wide">Open</span>
      </Button>
      <p className="title wide">
        {name !== undefined && (
          <>
            <b>{name}</b> <span role="status">{saving === 'Saved' ? 'Saved in this browser' : saving}</span>
          </>
        )}
      </p>
      <Button icon={Undo2} label="Undo" disabled={!canUndo} onClick={undo} />
      <Button icon={Redo2} label="Redo" disabled={!canRedo} onClick={redo} />
      <Button icon={CircleHelp} label="Help" onClick={() => setOpen('HelpDialog')} />
      <Button icon={Link} label="Share" disabled={name === undefined} onClick={() => setOpen('ShareDialog')}>
        <span className="wide">Share</span>
      </Button>
      <Button
        icon={Download}
        label="Download"
        className="primary"
        disabled={name === undefined}
        onClick={() => setOpen('DownloadDialog')}
      >
        <span className="wide">Download</span>
      </Button>
      {Shown && <Shown close={() => setOpen(undefined)} />}
    </header>
  );
}
