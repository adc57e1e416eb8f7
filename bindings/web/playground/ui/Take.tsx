import { Trash2 } from 'lucide-react';
import { put } from '../document/edits.js';
import { isNumeric, isTrigger } from '../document/graph.js';
import { takePath, type Command } from '../document/project.js';
import { live, useStage } from '../play/live.js';
import { edit, useGraph, useProject } from '../work/store.js';
import { Button, Field, NumberInput, Section, Switch } from './controls.js';
import { Picker } from './Menu.js';
import { Meshes } from './Meshes.js';
import { PlayTake } from './Picture.js';
import { ProblemsAt } from './Problems.js';
import { Rows } from './Rows.js';

function CommandRow({ command, index }: { command: Command; index: number }) {
  const { at, do: verb, ...keys } = command;
  const change = (key: string, value: unknown) => edit((_, take) => put(take.script![index], key, value));
  const label = `Command ${index + 1}`;
  const words = Object.entries(keys).map(([key, value]) => `${key} ${JSON.stringify(value)}`);
  return (
    <>
      <div className="line">
        At{' '}
        <NumberInput label={`${label} time`} placeholder="0" min={0} value={at} onChange={(to) => change('at', to)} /> s
        <span className="fill">
          <b>{`${verb}`}</b> {verb === 'set' ? `${keys.parameter} to` : words.join(', ')}
        </span>
        {verb === 'set' &&
          (typeof keys.value === 'number' ? (
            <NumberInput label={`${label} value`} value={keys.value} onChange={(to) => change('value', to)} />
          ) : (
            <Switch label={`${label} value`} value={!!keys.value} onChange={(to) => change('value', to)} />
          ))}
        <Button
          icon={Trash2}
          className="plain"
          label={`Remove command ${index + 1}`}
          onClick={() => edit((_, take) => take.script!.splice(index, 1))}
        />
      </div>
      <ProblemsAt at={(place) => place.command === index} />
    </>
  );
}

const size = ({ size }: Blob) => (size < 1e6 ? `${Math.ceil(size / 1e3)} kB` : `${(size / 1e6).toFixed(1)} MB`);

export function Take() {
  const project = useProject();
  const { parameters } = useGraph();
  const { missing } = useStage();
  const script = project.take.script ?? [];
  const add = (name: string) => {
    const parameter = parameters.find((each) => each.name === name)!;
    const now = live().parameters.get(name);
    const value = isNumeric(parameter) ? Number(Number(now ?? 0).toFixed(3)) : isTrigger(parameter) || !!now;
    const at = script.reduce((latest, each) => Math.max(latest, each.at ?? 0), 0) + 1;
    edit((_, take) => (take.script ??= []).push({ at, do: 'set', parameter: name, value }));
  };
  return (
    <div className="split">
      <div className="pane take">
        <div className="toolbar">
          <PlayTake text="Play from the start" />
          <Picker label="Set a parameter" options={parameters.map(({ name }) => name)} onPick={add} />
        </div>
        {!script.length && <p className="empty">The script is empty, so the take only lets the graph run.</p>}
        <Rows count={script.length}>{(index) => <CommandRow command={script[index]} index={index} />}</Rows>
      </div>
      <div className="inspector">
        <Section title="What a take is">
          <p className="quiet">
            Your character and its graph, with a timed script that stands in for a game. Download it, and{' '}
            <code>sinew render {takePath(project)}</code> films it.
          </p>
          <Field name="Length">
            <NumberInput
              label="Length of the take"
              placeholder="auto"
              min={0}
              value={project.take.duration}
              onChange={(to) => edit((_, take) => put(take, 'duration', to))}
            />{' '}
            s
          </Field>
        </Section>
        <Meshes />
        <Section title="Its files">
          {[...project.files].map(([path, blob]) => (
            <p className="line" key={path}>
              <span className="fill">{path}</span>
              <span className="quiet fixed">{size(blob)}</span>
            </p>
          ))}
          {missing.length > 0 && (
            <p className="quiet">Looked for in vain: {missing.join(', ')}. Drop a file to add it.</p>
          )}
        </Section>
      </div>
    </div>
  );
}
