// How a file's clips are brought to the character.
import { Trash2 } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { Model } from 'sinew/studio';
import { put } from '../../document/edits.js';
import { isObject, type ClipSource, type Json } from '../../document/graph.js';
import { asSource, sourcesOf, type SourceKey } from '../../document/project.js';
import { useStage } from '../../play/live.js';
import { Shelf } from '../../play/shelf.js';
import { loadMotion } from '../../work/motions.js';
import { agreed, changed, commit, edit, setEditor, useProject } from '../../work/store.js';
import { Button, Field, NumberInput, Switch } from '../controls.js';
import { ProblemsAt } from '../Problems.js';
import { BoneMap } from './BoneMap.js';

function useMotion(path: string): Model | undefined {
  const { files } = useProject();
  const [motion, setMotion] = useState<Model>();
  useEffect(() => {
    let wanted = true;
    // If it does not load, the problems say why. The garbage collector frees it, since a render may still use it.
    loadMotion(path, new Shelf(files)).then(
      (model) => wanted && setMotion(model),
      () => undefined,
    );
    return () => void (wanted = false);
  }, [path, files]);
  return motion;
}

export function SourceInspector({ holder, index, source, path }: SourceKey & { source: ClipSource; path: string }) {
  const project = useProject();
  const { model } = useStage();
  const motion = useMotion(path);
  const set = <Key extends keyof ClipSource>(key: Key, value: ClipSource[Key]) =>
    edit((graph, take) => {
      const clips = (holder === 'take' ? take : graph).clips!;
      put((clips[index] = asSource(clips[index])), key, value);
    });
  const remove = async () => {
    const text = 'Its clips go, and states that play them are listed as problems. Undo brings it all back.';
    if (!(await agreed(`Remove ${source.file}?`, text, 'Remove'))) return;
    const next = changed(project, (graph, take) => {
      (holder === 'take' ? take : graph).clips!.splice(index, 1);
      if (source.name !== undefined) for (const { events } of [graph, take]) delete events?.[source.name];
    });
    const stillUsed = path === next.take.model || sourcesOf(next).some((each) => each.path === path);
    setEditor({ source: undefined, clip: undefined });
    commit({ ...next, files: new Map([...next.files].filter(([each]) => stillUsed || each !== path)) });
  };
  const options = isObject(source.retarget) ? source.retarget : {};
  const toggle = (key: 'retarget' | 'mirror' | 'inPlace' | 'closeLoop', name: string, help: string) => (
    <Field name={name} help={help}>
      <Switch label={name} value={!!source[key]} onChange={(on) => set(key, on || undefined)} />
      <span className="quiet">{help}</span>
    </Field>
  );
  return (
    <div className="card">
      <ProblemsAt at={(place) => place.source?.holder === holder && place.source.index === index} />
      {toggle('retarget', 'Retarget', 'Fits it to a different body')}
      {source.retarget && (
        <Field name="Footsteps">
          <Switch
            label="Footsteps"
            value={!!options.contacts}
            onChange={(contacts) => set('retarget', { ...options, contacts })}
          />
          <span className="quiet">Adds an event at each footfall</span>
        </Field>
      )}
      {toggle('mirror', 'Mirror', 'Swaps left and right')}
      {toggle('inPlace', 'In place', 'Takes the travel out')}
      {toggle('closeLoop', 'Close the loop', 'Ends in the pose that it starts in')}
      {source.name !== undefined && (
        <Field name="Keep from">
          <NumberInput
            label="Keep from"
            placeholder="start"
            min={0}
            value={source.from}
            onChange={(to) => set('from', to)}
          />{' '}
          to
          <NumberInput label="Keep to" placeholder="end" min={0} value={source.to} onChange={(to) => set('to', to)} /> s
        </Field>
      )}
      {source.retarget && motion && (
        <BoneMap
          motion={{
            model: motion,
            given: options.humanoid,
            onChange: (humanoid: Json) => set('retarget', { ...options, humanoid }),
          }}
          character={{
            model,
            given: project.take.humanoid,
            onChange: (map: Json) => edit((_, take) => (take.humanoid = map)),
          }}
        />
      )}
      <Button icon={Trash2} onClick={remove}>
        Remove this file's clips
      </Button>
    </div>
  );
}
