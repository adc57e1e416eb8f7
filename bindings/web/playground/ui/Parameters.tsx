import { Settings2, Trash2 } from 'lucide-react';
import { useEffect, useMemo, useRef, useState } from 'react';
import { addParameter, put, renameParameter } from '../document/edits.js';
import { isNumeric, isTrigger, landmarks, spelling, type Parameter } from '../document/graph.js';
import { listed, usersOfParameter } from '../document/removals.js';
import { useLive } from '../play/live.js';
import { player } from '../play/player.js';
import { agreed, edit, editor, setEditor, useEditor, useGraph } from '../work/store.js';
import { Button, Field, NameInput, NumberInput, Section, Slider, Switch } from './controls.js';
import { Picker, Select } from './Menu.js';
import { ProblemsAt } from './Problems.js';

export const TYPES = { FLOAT: 'Float', INTEGER: 'Integer', BOOLEAN: 'Boolean', TRIGGER: 'Trigger' };

/** Sets a parameter as a game would. `reach` lists values that a slider must be able to take. */
export function ParameterControl({ parameter, reach }: { parameter: Parameter; reach: number[] }) {
  const { name, type } = parameter;
  const value = useLive(({ parameters }) => parameters.get(name) ?? 0);
  const [farthest, setFarthest] = useState([0, 1]);
  const set = (to: number | boolean) => player.setParameter(name, to);
  if (isTrigger(parameter))
    return (
      <Button
        label={`Fire ${name}`}
        className={value ? 'fill lit' : 'fill'}
        onClick={() => player.drive((animator) => animator.setTrigger(name))}
      >
        {value ? 'Set, and waiting' : 'Fire'}
      </Button>
    );
  if (!isNumeric(parameter)) return <Switch label={name} value={!!value} onChange={set} />;
  const values = [...farthest, ...(reach.length ? reach : [-1]), Number(value)];
  const [min, max] = [Math.floor(Math.min(...values)), Math.ceil(Math.max(...values))];
  // The range keeps what it has once reached, so that it does not shrink under the pointer.
  const slide = (to: number) => (setFarthest([Math.min(min, to), Math.max(max, to)]), set(to));
  return (
    <Slider
      label={name}
      value={Number(value)}
      min={min}
      max={max}
      step={spelling(type) === 'INTEGER' ? 1 : 0.01}
      onChange={slide}
    />
  );
}

function Settings({ parameter, index, close }: { parameter: Parameter; index: number; close: () => void }) {
  const graph = useGraph();
  const { parameters } = graph;
  const { name, type, value } = parameter;
  const change = (apply: (draft: Parameter) => void) => edit((graph) => apply(graph.parameters[index]));
  const rename = (to: string) => {
    const now = editor().values.get(name);
    edit((graph, take) => renameParameter(graph, take, name, to));
    if (now !== undefined) player.setParameter(to, now);
  };
  const retype = (to: string | undefined) => {
    setEditor({ values: new Map([...editor().values].filter(([each]) => each !== name)) });
    change((draft) => {
      draft.type = to!;
      draft.value = isNumeric(draft) ? 0 : false;
      delete draft.lapse;
      delete draft.smoothing;
    });
  };
  const remove = async () => {
    const users = usersOfParameter(graph, editor().project!.take, name);
    const text = `It is used by ${listed(users)}. Each use is then listed as a problem, for you to mend.`;
    if (users.length && !(await agreed(`Remove the parameter ${name}?`, text, 'Remove'))) return;
    close();
    edit((draft) => draft.parameters.splice(index, 1));
  };
  // One that still has its stock name is ready to be named.
  const card = useRef<HTMLDivElement>(null);
  useEffect(() => {
    card.current!.scrollIntoView({ block: 'nearest' });
    const field = card.current!.querySelector('textarea')!;
    if (!name.startsWith(type.toLowerCase())) return;
    field.focus();
    field.select();
  }, []);
  const start = (to: number | boolean | undefined) => {
    change((draft) => put(draft, 'value', to));
    player.setParameter(name, to ?? 0);
  };
  const seconds = (key: 'smoothing' | 'lapse', label: string, help: string) => (
    <Field name={label} help={help}>
      <NumberInput
        label={label}
        placeholder="none"
        min={0}
        value={parameter[key]}
        onChange={(to) => change((draft) => put(draft, key, to || undefined))}
      />{' '}
      s
    </Field>
  );
  return (
    <div className="card" ref={card}>
      <Field name="Name">
        <NameInput label="Parameter name" value={name} taken={parameters.map((each) => each.name)} onChange={rename} />
        <Button icon={Trash2} label={`Remove ${name}`} onClick={remove} />
      </Field>
      <Field name="Type">
        <Select label="Parameter type" value={type} options={TYPES} onChange={retype} />
      </Field>
      {!isTrigger(parameter) && (
        <Field name="Starts at" help="Its value in a new character. The control above only tries values out.">
          {isNumeric(parameter) ? (
            <NumberInput label="Starts at" placeholder="0" value={value as number} onChange={start} />
          ) : (
            <Switch label="Starts at" value={!!value} onChange={start} />
          )}
        </Field>
      )}
      {spelling(type) === 'FLOAT' && seconds('smoothing', 'Smoothing', 'How long it takes to reach a new value')}
      {isTrigger(parameter) &&
        seconds('lapse', 'Lapses after', 'It resets by itself if no transition has used it by then')}
    </div>
  );
}

function Row({ parameter, open, toggle }: { parameter: Parameter; open: boolean; toggle: () => void }) {
  const graph = useGraph();
  const reach = useMemo(() => {
    const { points, thresholds } = landmarks(graph, parameter.name);
    // A threshold is to be crossed either way.
    const around = thresholds.flatMap((value) => [-1, 1].map((side) => value + side * Math.max(Math.abs(value), 1)));
    return [...new Set([...points, ...around])];
  }, [graph, parameter.name]);
  return (
    <Field name={parameter.name}>
      <ParameterControl parameter={parameter} reach={reach} />
      <Button
        icon={Settings2}
        className="last plain"
        label={`Settings of ${parameter.name}`}
        aria-expanded={open}
        onClick={toggle}
      />
    </Field>
  );
}

export function Parameters() {
  const { parameters } = useGraph();
  const open = useEditor(({ parameter }) => parameter);
  const setOpen = (parameter: number | undefined) => setEditor({ parameter });
  const add = (type: string) => {
    edit((graph) => addParameter(graph, type.toLowerCase(), type));
    setOpen(parameters.length);
  };
  return (
    <Section
      title="Parameters"
      className="parameters"
      actions={<Picker label="Add a parameter" options={TYPES} onPick={add} />}
    >
      <div className="scroll">
        {!parameters.length && (
          <p className="quiet">
            Values that your game sets, such as a speed or a jump. Transitions test them, and blend trees follow them.
          </p>
        )}
        {parameters.map((parameter, index) => (
          <div key={index}>
            <Row
              parameter={parameter}
              open={open === index}
              toggle={() => setOpen(open === index ? undefined : index)}
            />
            <ProblemsAt at={(place) => place.parameter === parameter.name} />
            {open === index && <Settings parameter={parameter} index={index} close={() => setOpen(undefined)} />}
          </div>
        ))}
      </div>
    </Section>
  );
}
