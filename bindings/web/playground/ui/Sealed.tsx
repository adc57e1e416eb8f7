// A cooked file has no text to edit, so its graph is only driven and watched.
import { useMemo } from 'react';
import { useLive, useStage } from '../play/live.js';
import { player } from '../play/player.js';
import { Field, Section, Select } from './controls.js';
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
        A cooked file plays the graph that was cooked into it. To edit that, drop its graph file here.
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
