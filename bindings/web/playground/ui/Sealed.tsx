// A file that the program cooked has no text to edit, so its graph is only driven and watched.
import { useMemo } from 'react';
import { useLive, useStage } from '../play/live.js';
import { player } from '../play/player.js';
import { Field, Section } from './controls.js';
import { Select } from './Menu.js';
import { ParameterControl } from './Parameters.js';

export function SealedParameters() {
  const { take } = useStage();
  const [parameters, landmarks] = useMemo(() => [take.animator.parameters, take.landmarks] as const, [take]);
  return (
    <Section title="Parameters" className="parameters">
      <div className="scroll">
        {parameters.map((parameter) => {
          const { points = [], thresholds = [] } = landmarks.get(parameter.name) ?? {};
          return (
            <Field key={parameter.name} name={parameter.name}>
              <ParameterControl
                parameter={parameter}
                reach={[...points, ...thresholds.flatMap((at) => [at - 1, at + 1])]}
              />
            </Field>
          );
        })}
      </div>
    </Section>
  );
}

export function SealedLayers() {
  const layers = useLive(({ layers }) => layers);
  return (
    <Section title="Layers" className="sealed">
      <p className="quiet">
        This file was cooked outside the editor, so it has no copy of its graph for editing. You can drive it here. To
        edit it, drop the graph's JSON file on the page.
      </p>
      {[...layers].map(([name, { state }]) => (
        <Field key={name} name={name}>
          <Select
            label={`${name} state`}
            value={state === 'START' ? undefined : state}
            options={player.findLayer(name)?.states ?? []}
            onChange={(to) => player.goToState(name, to!)}
          />
        </Field>
      ))}
    </Section>
  );
}
