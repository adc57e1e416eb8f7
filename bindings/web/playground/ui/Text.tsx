import { useMemo, useState } from 'react';
import { unfold } from '../document/forms.js';
import { isObject } from '../document/graph.js';
import { read, write } from '../document/json.js';
import { graphPath } from '../document/project.js';
import { live } from '../play/live.js';
import { commit, useProject } from '../work/store.js';
import { reasons } from '../work/tasks.js';
import { Button } from './controls.js';

/** Text that has not been applied, by project. It outlasts a visit to another tab. */
const drafts = new Map<string, string>();
addEventListener('beforeunload', (event) => drafts.size && event.preventDefault());

/** The graph's file, for the keys that no panel has. */
export function Text() {
  const project = useProject();
  const text = useMemo(() => write(project.graph), [project.graph]);
  const [typed, setTyped] = useState(drafts.get(project.id));
  const [fault, setFault] = useState<string>();
  const type = (draft: string | undefined) => {
    if (draft === undefined) drafts.delete(project.id);
    else drafts.set(project.id, draft);
    setTyped(draft);
    setFault(undefined);
  };
  const apply = () => {
    let graph: unknown;
    try {
      graph = read(typed!);
      if (!isObject(graph)) throw new Error('a graph is an object');
      unfold(graph);
    } catch (error) {
      const [judged] = isObject(graph) ? live().stage!.faultsOf(graph, graphPath(project)) : [];
      return setFault(judged ?? reasons(error)[0]);
    }
    commit({ ...project, graph });
    type(undefined);
  };
  return (
    <div className="pane">
      <div className="toolbar">
        <span className="quiet fill">{graphPath(project)}, as it downloads. Type here for keys that no panel has.</span>
        <Button disabled={typed === undefined} onClick={() => type(undefined)}>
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
