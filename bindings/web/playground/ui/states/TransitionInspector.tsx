import { Trash2 } from 'lucide-react';
import { addParameter, NEW_EXIT_TIME, put } from '../../document/edits.js';
import { descendants, findState, findTransition, isNumeric, spelling } from '../../document/graph.js';
import type { Condition, Graph, Parameter, Transition, TransitionKey } from '../../document/graph.js';
import { editLayer, setEditor, useEditor, useGraph, useLayer } from '../../work/store.js';
import { Button, Field, NumberInput, Section, Switch } from '../controls.js';
import { Picker, Select } from '../Menu.js';
import { TYPES } from '../Parameters.js';
import { ProblemsAt } from '../Problems.js';
import { removeSelected } from './actions.js';
import { PREDICATES, useVerdict } from './words.js';

type Change = (apply: (draft: Transition, graph: Graph) => unknown) => void;

const TIMINGS = { any: 'At any time', exit: 'At an exit time', window: 'Within a window' };
const EASINGS = { LINEAR: 'Linear', IN: 'Ease in', OUT: 'Ease out', IN_OUT: 'Ease in and out' };
const SOURCES = {
  NONE: 'Nothing',
  PREV_STATE: 'The old state',
  NEXT_STATE: 'The new state',
  PREV_STATE_NEXT_STATE: 'Old, then new',
  NEXT_STATE_PREV_STATE: 'New, then old',
};

const conditionOn = (parameter: Parameter): Condition =>
  isNumeric(parameter)
    ? { parameterName: parameter.name, predicate: 'GREATER_THAN', value: 0 }
    : { parameterName: parameter.name, predicate: 'EQUAL_TO', value: true };

/** Puts a condition at a place in the list: on one of the graph's parameters, or on a new one of each type. */
function useTests(change: Change, index: number) {
  const { parameters } = useGraph();
  const test = (parameterOf: (graph: Graph) => Parameter) =>
    change((draft, graph) => {
      // The exit time that a new transition gets stood in for a condition.
      if (!draft.conditions?.length && draft.exitTime === NEW_EXIT_TIME) delete draft.exitTime;
      (draft.conditions ??= [])[index] = conditionOn(parameterOf(graph));
    });
  const testNew = (type: string) => () => {
    test((graph) => (addParameter(graph, type.toLowerCase(), type), graph.parameters.at(-1)!));
    setEditor({ parameter: parameters.length });
  };
  return {
    options: parameters.map(({ name }) => name),
    onPick: (name: string | undefined) => test(() => parameters.find((each) => each.name === name)!),
    others: Object.fromEntries(Object.keys(TYPES).map((type) => [`A new ${type.toLowerCase()}`, testNew(type)])),
  };
}

function ConditionRow({ condition, index, change }: { condition: Condition; index: number; change: Change }) {
  const { parameters } = useGraph();
  const parameter = parameters.find(({ name }) => name === condition.parameterName);
  const set = (keys: Partial<Condition>) => change((draft) => Object.assign(draft.conditions![index], keys));
  const { onPick, ...menu } = useTests(change, index);
  const label = `Condition ${index + 1}`;
  const holdsWhenOn = !!condition.value === (spelling(condition.predicate) === 'EQUALTO');
  return (
    <div className="line condition">
      <Select label={`${label} parameter`} value={condition.parameterName} {...menu} onChange={onPick} />
      {parameter && isNumeric(parameter) ? (
        <>
          <Select
            label={`${label} test`}
            value={condition.predicate}
            options={PREDICATES}
            onChange={(predicate) => set({ predicate })}
          />
          <NumberInput label={`${label} value`} value={Number(condition.value)} onChange={(value) => set({ value })} />
        </>
      ) : (
        <Select
          label={`${label} value`}
          value={holdsWhenOn ? 'on' : 'off'}
          options={{ on: 'is on', off: 'is off' }}
          onChange={(to) => set({ predicate: 'EQUAL_TO', value: to === 'on' })}
        />
      )}
      <Button
        icon={Trash2}
        className="plain"
        label={`Remove condition ${index + 1}`}
        onClick={() => change((draft) => draft.conditions!.splice(index, 1))}
      />
    </div>
  );
}

function Timing({ transition: { window, exitTime }, change }: { transition: Transition; change: Change }) {
  const timing = window ? 'window' : exitTime ? 'exit' : 'any';
  const setTiming = (to: string | undefined) =>
    change((draft) => {
      put(draft, 'exitTime', to === 'exit' ? NEW_EXIT_TIME : undefined);
      put(draft, 'window', to === 'window' ? [0.3, 0.7] : undefined);
    });
  const edge = (end: 0 | 1, label: string) => (
    <NumberInput
      label={label}
      min={0}
      max={1}
      step={0.05}
      value={window![end]}
      onChange={(to) => change((draft) => (draft.window![end] = to!))}
    />
  );
  return (
    <>
      <Field name="When">
        <Select label="When" value={timing} options={TIMINGS} onChange={setTiming} />
      </Field>
      {timing === 'exit' && (
        <Field name="Exit time" help="How far the old state has played: 1 is its end">
          <NumberInput
            label="Exit time"
            min={0}
            step={0.05}
            value={exitTime}
            onChange={(to) => change((draft) => (draft.exitTime = to))}
          />{' '}
          of the clip
        </Field>
      )}
      {timing === 'window' && (
        <Field name="Window" help="The part of the old state, from 0 to 1, in which it may be taken">
          {edge(0, 'Window opens')} to {edge(1, 'Window closes')}
        </Field>
      )}
    </>
  );
}

export function TransitionInspector({ transition, at }: { transition: Transition; at: TransitionKey }) {
  const layer = useLayer();
  const index = useEditor(({ layer }) => layer);
  const verdict = useVerdict(layer, transition);
  const names = descendants(layer).map(({ name }) => name);
  const change: Change = (apply) => editLayer((draft, graph) => apply(findTransition(draft, at)!, graph));
  const set = <Key extends keyof Transition>(key: Key, value: Transition[Key]) =>
    change((draft) => put(draft, key, value));
  const tests = useTests(change, transition.conditions?.length ?? 0);
  const flag = (key: 'interrupt' | 'inertial' | 'toSelf' | 'onExit', name: string, help: string) => (
    <Field name={name} help={help}>
      <Switch label={name} value={!!transition[key]} onChange={(on) => set(key, on || undefined)} />
      <span className="quiet">{help}</span>
    </Field>
  );
  return (
    <>
      <Section
        title="Transition"
        actions={<Button icon={Trash2} label="Remove the transition" onClick={removeSelected} />}
      >
        <Field name="From">
          <Select
            label="From"
            value={transition.from}
            options={['START', 'ANY', ...names]}
            onChange={(from) => set('from', from!)}
          />
        </Field>
        <Field name="To">
          <Select label="To" value={transition.to} options={[...names, 'END']} onChange={(to) => set('to', to!)} />
        </Field>
        <output className="verdict" aria-label="Why" aria-live="off">
          {verdict ??
            (transition.from === 'START' || transition.onExit
              ? 'It only says where to go on to.'
              : 'It does not lead from the state that plays now.')}
        </output>
        <ProblemsAt
          at={(place) =>
            place.layer === index && place.transition?.owner === at.owner && place.transition.index === at.index
          }
        />
      </Section>
      <Section title="Conditions" actions={<Picker label="Add a condition" {...tests} />}>
        {transition.conditions?.map((condition, index) => (
          <ConditionRow key={index} condition={condition} index={index} change={change} />
        ))}
        <Timing transition={transition} change={change} />
      </Section>
      <Section title="Fade">
        <Field name="Lasts">
          <NumberInput
            label="Fade time"
            placeholder="0"
            min={0}
            step={0.05}
            value={transition.time}
            onChange={(time) => set('time', time)}
          />{' '}
          s
          <Select
            label="Easing"
            value={transition.easing ?? 'LINEAR'}
            options={EASINGS}
            onChange={(to) => set('easing', to === 'LINEAR' ? undefined : to)}
          />
        </Field>
        {flag('interrupt', 'Interrupts', 'Even during a fade')}
        {findState(layer, transition.from)?.states && flag('onExit', 'On exit', "Only from the group's END")}
        <details>
          <summary>More</summary>
          {flag('inertial', 'Inertial', 'Cuts, and settles')}
          {flag('toSelf', 'To itself', 'May restart its state')}
          <Field name="Starts at" help="The new state's first progress">
            <NumberInput
              label="New state starts at"
              placeholder="0"
              min={0}
              max={1}
              value={transition.transitionOffset}
              onChange={(to) => set('transitionOffset', to)}
            />{' '}
            of the clip
          </Field>
          <Field name="Priority" help="The lowest is tried first">
            <NumberInput
              label="Priority"
              placeholder="0"
              step={1}
              value={transition.priority}
              onChange={(to) => set('priority', to)}
            />
          </Field>
          <Field name="Cut short by" help="Whose transitions may end this fade early">
            <Select
              label="Cut short by"
              value={transition.interruptionSource ?? 'NONE'}
              options={SOURCES}
              onChange={(to) => set('interruptionSource', to)}
            />
          </Field>
        </details>
      </Section>
    </>
  );
}
