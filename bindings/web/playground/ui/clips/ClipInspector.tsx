import { Pause, Play, Plus, Trash2 } from 'lucide-react';
import type { PointerEvent } from 'react';
import type { Clip } from 'sinew/studio';
import { put } from '../../document/edits.js';
import type { ClipEvent } from '../../document/graph.js';
import { live, setLive, useLive, useStage } from '../../play/live.js';
import { edit, useEditor, useLayer, useProject } from '../../work/store.js';
import { Button, NameInput, NumberInput, rounded, Section } from '../controls.js';
import { ProblemsAt } from '../Problems.js';
import { newState } from '../states/actions.js';

type Change = (apply: (events: ClipEvent[]) => unknown, control?: string) => void;

const scrubTo = (previewTime: number) => setLive({ previewTime, paused: true });

function Timeline({ duration, events, change }: { duration: number; events: ClipEvent[]; change: Change }) {
  const time = useLive(({ previewTime }) => previewTime);
  const paused = useLive(({ paused }) => paused);
  const percent = (seconds: number) => `${duration && 100 * Math.min(seconds / duration, 1)}%`;
  const drag = (index: number) => (event: PointerEvent<HTMLElement>) => {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const { left, width } = event.currentTarget.parentElement!.getBoundingClientRect();
    const to = Math.min(
      rounded(Math.max((event.clientX - left) / width, 0) * duration),
      Math.floor(duration * 1e3) / 1e3,
    );
    change(({ [index]: moved }) => {
      if (moved.endTime) moved.endTime = rounded(Math.min(moved.endTime + to - moved.time, duration));
      moved.time = to;
    }, `event ${index}`);
    scrubTo(to);
  };
  return (
    <div className="line timeline">
      <Button
        icon={paused ? Play : Pause}
        label={paused ? 'Play the clip' : 'Pause the clip'}
        onClick={() => setLive({ paused: !paused })}
      />
      <div className="fill">
        <div className="marks">
          {events.map((event, index) => (
            <span
              key={index}
              title={event.name}
              style={{ left: percent(event.time), width: percent((event.endTime ?? event.time) - event.time) }}
              onPointerDown={({ currentTarget, pointerId }) => (
                currentTarget.setPointerCapture(pointerId),
                scrubTo(event.time)
              )}
              onPointerMove={drag(index)}
            />
          ))}
        </div>
        <input
          type="range"
          aria-label="Time in the clip"
          max={duration}
          step="any"
          value={time}
          onChange={({ target }) => scrubTo(target.valueAsNumber)}
        />
      </div>
      <NumberInput
        label="Time in the clip, as a number"
        min={0}
        max={rounded(duration)}
        value={rounded(time, 2)}
        onChange={(to) => scrubTo(to!)}
      />
    </div>
  );
}

export function ClipInspector({ clip: { name, duration } }: { clip: Clip }) {
  const stage = useStage();
  const layer = useLayer();
  const group = useEditor(({ group }) => group);
  const events = stage.eventsOf(useProject(), name);
  // They go in the graph, for the game to have, unless the take has its own, which would win.
  const change: Change = (apply, control) =>
    edit((graph, take) => {
      const holder = take.events && Object.hasOwn(take.events, name) ? take : graph;
      const list = structuredClone(events);
      apply(list);
      holder.events = { ...holder.events, [name]: list };
    }, control);
  const add = () => change((list) => list.push({ name: 'event', time: Math.floor(live().previewTime * 1e3) / 1e3 }));
  const makeState = () => newState(group, { name: name || 'State', clip: name });
  return (
    <>
      <Section
        title={name}
        className="named"
        actions={<Button onClick={makeState}>Add as a state of {layer.name}</Button>}
      >
        <Timeline duration={duration} events={events} change={change} />
      </Section>
      <Section
        title="Events"
        actions={
          <Button icon={Plus} onClick={add}>
            Add an event here
          </Button>
        }
      >
        <ProblemsAt at={(place) => place.clip === name} />
        {!events.length && (
          <p className="quiet">
            An event tells your game when the clip passes a time, as for a footstep. With an end it spans a stretch.
          </p>
        )}
        {events.map((event, index) => (
          <div className="line" key={index}>
            <NameInput
              label={`Name of event ${index + 1}`}
              taken={[]}
              value={event.name}
              onChange={(to) => change((list) => (list[index].name = to))}
            />
            <NumberInput
              label={`Time of event ${index + 1}`}
              min={0}
              step={0.01}
              value={event.time}
              onChange={(to) => change((list) => (list[index].time = to!))}
            />
            to
            <NumberInput
              label={`End of event ${index + 1}`}
              placeholder="–"
              min={0}
              step={0.01}
              value={event.endTime}
              onChange={(to) => change((list) => put(list[index], 'endTime', to))}
            />
            <Button
              icon={Trash2}
              className="plain"
              label={`Remove event ${index + 1}`}
              onClick={() => change((list) => list.splice(index, 1))}
            />
          </div>
        ))}
      </Section>
    </>
  );
}
