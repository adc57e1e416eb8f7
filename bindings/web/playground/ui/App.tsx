// The page's frame, and the drops that land anywhere on it.
import { useEffect, useState } from 'react';
import { useLive } from '../play/live.js';
import { filesOfDrop } from '../work/dropped.js';
import { openFiles } from '../work/intake.js';
import { useEditor } from '../work/store.js';
import { Question } from './Dialog.js';
import { Guard } from './Guard.js';
import { Header } from './Header.js';
import { Layers } from './Layers.js';
import { useNarrow } from './narrow.js';
import { Notice } from './Notice.js';
import { Parameters } from './Parameters.js';
import { Picture } from './Picture.js';
import { Problems } from './Problems.js';
import { SealedLayers, SealedParameters } from './Sealed.js';
import { Workspace } from './Workspace.js';
import '@xyflow/react/dist/base.css';
import '../style/controls.css';
import '../style/page.css';
import '../style/panels.css';
import '../style/canvas.css';

function DropZone() {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void) =>
      addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          handle(event);
        },
        listening,
      );
    on('dragover', () => setOver(true));
    on('dragleave', (event) => event.relatedTarget || setOver(false));
    on('drop', (event) => {
      setOver(false);
      void openFiles(filesOfDrop(event.dataTransfer!));
    });
    return () => listening.abort();
  }, []);
  return over && <div className="drop">Drop a model, a motion, a graph, a take, or a folder of them</div>;
}

export function App() {
  const id = useEditor(({ project }) => project?.id);
  const sealed = useEditor(({ project }) => project?.sealed);
  const ready = useLive(({ stage }) => !!stage) && id !== undefined;
  const isNarrow = useNarrow();
  const parameters = <Guard>{sealed ? <SealedParameters /> : <Parameters key={id} />}</Guard>;
  const layers = <Guard>{sealed ? <SealedLayers /> : <Layers />}</Guard>;
  const both = (
    <div className="scroll fill">
      {parameters}
      {layers}
    </div>
  );
  return (
    <>
      <Header />
      <main>
        <div className="side">
          <Picture />
          <Notice />
          {ready && !isNarrow && parameters}
        </div>
        <div className="work">
          {ready && !isNarrow && layers}
          {ready && (sealed ? isNarrow && both : <Workspace key={id} layers={isNarrow ? both : undefined} />)}
          {ready && <Problems />}
        </div>
      </main>
      <Question />
      <DropZone />
    </>
  );
}
