// Shown while nothing is selected: what the layer does now, and why.
import { useShallow } from 'zustand/react/shallow';
import { put } from '../../document/edits.js';
import { isTrigger, spelling } from '../../document/graph.js';
import { useLive, useStage } from '../../play/live.js';
import { editLayer, goTo, useEditor, useGraph, useLayer } from '../../work/store.js';
import { Field, Section } from '../controls.js';
import { Select } from '../Menu.js';
import { ProblemsAt } from '../Problems.js';
import { TransitionList } from './TransitionList.js';
import { transitionsAround } from './words.js';

export function LayerInspector() {
  const layer = useLayer();
  const index = useEditor(({ layer }) => layer);
  const { parameters } = useGraph();
  const { clips } = useStage();
  const state = useLive(({ layers }) => layers.get(layer.name)?.state ?? 'START');
  const ways = useLive(
    useShallow(({ decisions }) =>
      decisions.filter((each) => each.layer === layer.name).map(({ from, to }) => JSON.stringify([from, to])),
    ),
  );
  const candidates = transitionsAround(layer, state).filter(({ transition: { from, to } }) =>
    ways.includes(JSON.stringify([from, to])),
  );
  return (
    <>
      <Section title="Now">
        {state === 'START' ? (
          <p className="quiet">The layer is in no state, so those before it show.</p>
        ) : (
          <p>
            In{' '}
            <button type="button" className="link" onClick={() => goTo({ layer: index, state })}>
              {state}
            </button>
            {candidates.length ? ', and may leave by:' : ', which no transition leaves.'}
          </p>
        )}
        <TransitionList links={candidates} />
      </Section>
      <Section title={`Layer ${layer.name}`} className="named">
        <ProblemsAt at={(place) => place.layer === index && place.state === undefined && !place.transition} />
        <Field name="Weight from" help="A parameter gives the layer's weight, in place of its slider">
          <Select
            label="Weight from"
            none="its slider"
            value={layer.weightParameter}
            options={parameters.filter((each) => !isTrigger(each)).map(({ name }) => name)}
            onChange={(name) => editLayer((draft) => put(draft, 'weightParameter', name))}
          />
        </Field>
        {spelling(layer.blendType) === 'ADDITIVE' && (
          <Field name="Adds from" help="The pose that an additive layer measures from">
            <Select
              label="Adds from"
              none="the rest pose"
              value={layer.referenceClip}
              options={clips.map(({ name }) => name)}
              onChange={(name) => editLayer((draft) => put(draft, 'referenceClip', name))}
            />
          </Field>
        )}
        <p className="quiet">
          Click a state or a transition to edit it. Drag from a state's dot to another state for a transition.
          Double-click a state to play it, or a group to open it.
        </p>
      </Section>
    </>
  );
}
