import { useState, type KeyboardEvent } from 'react';
import { sourcesOf } from '../../document/project.js';
import { setLive, useStage } from '../../play/live.js';
import { setEditor, useEditor, useProject } from '../../work/store.js';
import { Button, matches, Search, Section, stepFor, wrappable } from '../controls.js';
import { useProblems, worst } from '../Problems.js';
import { Rows } from '../Rows.js';
import { ClipInspector } from './ClipInspector.js';
import { SourceInspector } from './SourceInspector.js';

export function Clips() {
  const project = useProject();
  const stage = useStage();
  const problems = useProblems();
  const name = useEditor(({ clip }) => clip);
  const key = useEditor(({ source }) => source);
  const [query, setQuery] = useState('');
  const shown = stage.clips.filter((clip) => matches(clip.name, query));
  const clip = stage.clips.find((each) => each.name === name);
  const sources = sourcesOf(project).filter(({ path }) => path);
  const isAt = (at: typeof key) => (each: NonNullable<typeof key>) =>
    each.holder === at?.holder && each.index === at.index;
  const source = sources.find(isAt(key)) ?? sources.find(({ source }) => name !== undefined && source.name === name);
  const preview = (clip: string | undefined) => {
    setEditor({ clip, source: undefined });
    setLive({ previewTime: 0 });
  };
  const cursor = shown.indexOf(clip!);
  const onKeyDown = (event: KeyboardEvent) => {
    const next = stepFor(event.key, cursor, shown.length);
    if (next === undefined || !shown.length) return;
    event.preventDefault();
    preview(shown[next].name);
  };
  const drawRow = (index: number) => {
    const { name: each, duration } = shown[index];
    const events = stage.eventsOf(project, each).length;
    return (
      <div
        id={`clip-${index}`}
        role="option"
        className={`item ${worst(problems, (place) => place.clip === each)}`}
        aria-label={each}
        aria-selected={each === name}
        onClick={() => preview(each === name ? undefined : each)}
      >
        <span className="fill">{wrappable(each)}</span>
        {events > 0 && <span className="badge">{events === 1 ? '1 event' : `${events} events`}</span>}
        <span className="quiet fixed">{duration.toFixed(2)} s</span>
      </div>
    );
  };
  return (
    <div className="split clips">
      <div className="pane">
        <div className="toolbar">
          <Search
            label={stage.clips.length > 1 ? `Search ${stage.clips.length} clips` : 'Search clips'}
            value={query}
            onChange={setQuery}
          />
        </div>
        {!shown.length && <p className="empty">{query ? 'No clip has that name.' : 'This model has no clips.'}</p>}
        <Rows
          role="listbox"
          tabIndex={0}
          aria-label="List of clips"
          aria-activedescendant={cursor < 0 ? undefined : `clip-${cursor}`}
          onKeyDown={onKeyDown}
          count={shown.length}
          reveal={cursor}
        >
          {drawRow}
        </Rows>
      </div>
      <div className="inspector">
        {clip ? (
          <ClipInspector key={clip.name} clip={clip} />
        ) : (
          <p className="quiet">Choose a clip to preview it, scrub it and place its events.</p>
        )}
        <Section title="Clips from other files">
          {!sources.length && (
            <p className="quiet">
              Drop an FBX, BVH or glTF file on the page. Another character's motion is retargeted to this one.
            </p>
          )}
          <div className="buttons">
            {sources.map((each, index) => (
              <Button
                key={index}
                className={worst(problems, (place) => isAt(place.source)(each))}
                aria-pressed={each === source}
                onClick={() =>
                  setEditor({ source: { holder: each.holder, index: each.index }, clip: each.source.name })
                }
              >
                {each.source.file}
              </Button>
            ))}
          </div>
          {source && <SourceInspector key={`${source.holder} ${source.index}`} {...source} path={source.path!} />}
        </Section>
      </div>
    </div>
  );
}
