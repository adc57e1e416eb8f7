import { useEffect, useMemo, useRef, useState } from 'react';
import { unfold } from '../document/forms.js';
import { isObject } from '../document/graph.js';
import { read, write } from '../document/json.js';
import { graphPath } from '../document/project.js';
import { live } from '../play/live.js';
import { agreed, commit, setEditor, useEditor, useProject } from '../work/store.js';
import { reasons } from '../work/tasks.js';
import { Button } from './controls.js';

/** The graph's file, for the keys that no panel has. */
export function Text() {
  const project = useProject();
  const text = useMemo(() => write(project.graph), [project.graph]);
  const draft = useEditor(({ draft }) => draft);
  const typed = draft?.text;
  const [fault, setFault] = useState<string>();
  const field = useRef<HTMLTextAreaElement>(null);
  const sought = useEditor(({ soughtLine }) => soughtLine);
  useEffect(() => {
    if (!sought) return;
    const area = field.current!;
    const lines = area.value.split('\n');
    const end = lines.slice(0, sought.line).join('\n').length;
    area.focus();
    area.setSelectionRange(end - (lines[sought.line - 1]?.length ?? 0), end);
    area.scrollTop = (area.scrollHeight * sought.line) / lines.length - area.clientHeight / 2;
    setEditor({ soughtLine: undefined });
  }, [sought]);
  const type = (to: string | undefined) => {
    setEditor({ draft: to === undefined || to === text ? undefined : { text: to, base: draft?.base ?? text } });
    setFault(undefined);
  };
  const discard = async () => {
    if (await agreed('Discard what you typed?', 'It has not been applied, so Undo cannot bring it back.', 'Discard it'))
      type(undefined);
  };
  const apply = async () => {
    let graph: unknown;
    try {
      graph = read(typed!);
      if (!isObject(graph)) throw new Error('a graph is an object');
      unfold(graph);
    } catch (error) {
      const [judged] = isObject(graph) ? live().stage!.faultsOf(graph, graphPath(project)) : [];
      return setFault(judged ?? reasons(error)[0]);
    }
    const overtaken = 'The graph has been edited since you began to type, and your text lacks those edits.';
    if (draft!.base !== text && !(await agreed('Replace the later edits?', overtaken, 'Replace them'))) return;
    commit({ ...project, graph });
    type(undefined);
  };
  return (
    <div className="pane">
      <div className="toolbar">
        <span className="quiet fill">{graphPath(project)}, as it downloads. Type here for keys that no panel has.</span>
        <Button disabled={typed === undefined} onClick={discard}>
          Discard
        </Button>
        <Button className="primary" disabled={typed === undefined} onClick={apply}>
          Apply
        </Button>
      </div>
      {fault && (
        <p className="problem error" role="alert">
          Not applied: {fault}
        </p>
      )}
      <textarea
        ref={field}
        className="source"
        aria-label="The graph's text"
        data-typing
        spellCheck={false}
        wrap="off"
        value={typed ?? text}
        onChange={({ target }) => type(target.value)}
      />
    </div>
  );
}
