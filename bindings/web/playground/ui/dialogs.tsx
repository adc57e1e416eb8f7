// What the header's buttons open.
import { Trash2 } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { renamed } from '../document/project.js';
import { listSaved, type Saved } from '../work/database.js';
import { DEMOS } from '../work/demos.js';
import { download, DOWNLOADS } from '../work/download.js';
import { filesOfInput } from '../work/dropped.js';
import { openFiles } from '../work/intake.js';
import { deleteProject, openProject, resetDemo } from '../work/projects.js';
import { canShare, linkTo } from '../work/share.js';
import { commit, editor, useEditor, useProject } from '../work/store.js';
import { Button, Field, TextInput } from './controls.js';
import { Dialog } from './Dialog.js';

interface Props {
  close: () => void;
}

function Choice({ name, about, ...rest }: { name: string; about: string } & Parameters<typeof Button>[0]) {
  return (
    <Button className="choice" {...rest}>
      <b>{name}</b>
      <span>{about}</span>
    </Button>
  );
}

/** Downloads are named after the project. */
const refuseName = (name: string) =>
  !name.trim() ? 'It needs a name' : /[/\\:*?"<>|]/.test(name) && 'A file cannot have that name';

export function ProjectsDialog({ close }: Props) {
  const project = useEditor(({ project }) => project);
  const [saved, setSaved] = useState<Saved[]>([]);
  const refresh = () => void listSaved().then(setSaved, () => undefined);
  const saving = useEditor(({ saving }) => saving);
  useEffect(refresh, [saving]);
  const open = (id: string) => () => (close(), void openProject(id));
  const own = saved.filter(({ id }) => !DEMOS.has(id));
  return (
    <Dialog title="Projects" onClose={close}>
      <h3>Yours, in this browser</h3>
      {!own.length && <p className="quiet">None yet. Drop a model on the page to start one.</p>}
      {own.map((each) => (
        <div className="line" key={each.id}>
          <Choice
            name={each.name}
            about={`${each.about} · ${new Date(each.time).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })}`}
            aria-current={each.id === project?.id}
            onClick={open(each.id)}
          />
          <Button icon={Trash2} label={`Delete ${each.name}`} onClick={() => void deleteProject(each).then(refresh)} />
        </div>
      ))}
      {project && project.id !== project.demo && (
        <Field name="Rename">
          <TextInput
            wraps
            label="Name of the project"
            value={project.name}
            refuse={refuseName}
            onChange={(name) => commit(renamed(project, name))}
          />
        </Field>
      )}
      <h3>Demos</h3>
      {[...DEMOS].map(([id, { title, about }]) => (
        <Choice key={id} name={title} about={about} aria-current={id === project?.id} onClick={open(id)} />
      ))}
      {project?.demo && <Button onClick={() => (close(), void resetDemo())}>Reset the open demo</Button>}
    </Dialog>
  );
}

export function OpenDialog({ close }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const pick = (folder: boolean) => () => Object.assign(input.current!, { webkitdirectory: folder }).click();
  return (
    <Dialog title="Open" onClose={close}>
      <Choice
        name="Files…"
        about="A glTF, VRM, FBX, BVH or cooked file; a graph, a take or a zip; textures."
        onClick={pick(false)}
      />
      <Choice
        name="A folder…"
        about="A model with its buffers and textures, in their own folders."
        onClick={pick(true)}
      />
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => (void openFiles(filesOfInput(target)), close())}
      />
      <p className="quiet">You can also drop them anywhere on the page. They stay on your device.</p>
    </Dialog>
  );
}

export function DownloadDialog({ close }: Props) {
  const { sealed } = useProject();
  const kinds = (Object.keys(DOWNLOADS) as (keyof typeof DOWNLOADS)[]).filter((kind) => !sealed || kind !== 'Graph');
  return (
    <Dialog title="Download" onClose={close}>
      {kinds.map((kind) => (
        <Choice key={kind} name={kind} about={DOWNLOADS[kind].about} onClick={() => (close(), void download(kind))} />
      ))}
    </Dialog>
  );
}

export function ShareDialog({ close }: Props) {
  const project = useProject();
  const [copied, setCopied] = useState(false);
  const link = canShare(project) && linkTo(project, editor().values);
  return (
    <Dialog title="Share" onClose={close}>
      {link ? (
        <>
          <div className="line">
            <input readOnly aria-label="Link" value={link} onFocus={({ target }) => target.select()} />
            {'clipboard' in navigator && (
              <Button
                className="primary"
                onClick={() => void navigator.clipboard.writeText(link).then(() => setCopied(true))}
              >
                {copied ? 'Copied' : 'Copy'}
              </Button>
            )}
          </div>
          <p className="quiet">The whole set-up is in the link itself. Whoever opens it gets a copy to edit.</p>
        </>
      ) : (
        <>
          <p className="quiet">
            A link holds the set-up of a demo. This project has files of yours, which never leave your device.
          </p>
          <Choice
            name="Download the take"
            about="A zip to send instead. It opens here as it is."
            onClick={() => (close(), void download('Take'))}
          />
        </>
      )}
    </Dialog>
  );
}

export function HelpDialog({ close }: Props) {
  return (
    <Dialog title="How it works" onClose={close}>
      <ol>
        <li>
          <b>Drop a character</b> on the page: glTF, VRM or FBX. Drop an FBX or BVH file on it for more clips.
        </li>
        <li>
          Under <b>States</b>, give each clip a state, and drag from a state's dot to another for a transition.
        </li>
        <li>
          <b>Parameters</b> are what your game sets. Transitions test them, and blend trees follow them.
        </li>
        <li>
          Add a <b>layer</b> to play something else at the same time, and tick in its <b>Mask</b> the joints that it may
          move.
        </li>
        <li>
          <b>Download</b> the graph, or one cooked file with everything in it.
        </li>
      </ol>
      <h3>Keys</h3>
      <ul className="quiet">
        <li>
          <kbd>Ctrl</kbd> <kbd>Z</kbd> undoes, and <kbd>Ctrl</kbd> <kbd>Y</kbd> redoes.
        </li>
        <li>
          Picture: the arrows turn, and <kbd>+</kbd> and <kbd>−</kbd> zoom.
        </li>
        <li>
          Canvas: <b>Find</b> or <kbd>Enter</kbd> selects, the arrows move, and <kbd>Delete</kbd> removes.
        </li>
        <li>
          Mask: the arrows walk and fold the tree, and <kbd>Space</kbd> ticks a branch.
        </li>
        <li>Clips: the arrows go from one preview to the next.</li>
        <li>In a long menu, type to search.</li>
      </ul>
      <p className="quiet">
        Nothing is sent anywhere. See also <a href="three/">the same character in three.js</a>.
      </p>
    </Dialog>
  );
}
