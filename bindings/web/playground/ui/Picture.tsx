import { Bone, Clapperboard, Pause, Play, RotateCcw, Square } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { createRenderer, type Problem } from 'sinew/studio';
import { describe } from '../document/places.js';
import { setLive, useLive } from '../play/live.js';
import { player } from '../play/player.js';
import { View } from '../play/view.js';
import { openFirst } from '../work/projects.js';
import { setEditor, useEditor } from '../work/store.js';
import { reasons } from '../work/tasks.js';
import { Button } from './controls.js';
import { useNarrow } from './narrow.js';

const onWarning = (problem: Problem) =>
  setEditor(({ notice = { headline: 'Drawn, with warnings' } }) => ({
    notice: { ...notice, isPassing: false, lines: [...(notice.lines ?? []), describe(problem)] },
  }));

/** What the picture shows, if that is not plain to see. */
function useCaption(): string | undefined {
  const previewed = useEditor(({ tab, clip }) => (tab === 'Clips' ? clip : undefined));
  const picking = useEditor(({ tab }) => tab === 'Mask');
  const isNarrow = useNarrow();
  const isDemo = useEditor(({ project }) => !!project?.demo);
  const time = useLive(({ scriptTime }) => scriptTime?.toFixed(1));
  const events = useLive(({ events }) => events.join(' · '));
  const paused = useLive(({ paused }) => paused);
  if (time) return `The take: a script that stands in for a game. ${time} s`;
  if (previewed !== undefined) return `Previewing ${previewed} alone`;
  if (picking)
    return isNarrow
      ? 'Tap a joint to find it'
      : 'Orange joints are in the mask, and filled while the layer drives them. Click a joint to find it.';
  if (paused) return 'Paused';
  if (events) return `Events: ${events}`;
  return isDemo && !isNarrow ? 'Drop your own glTF, VRM or FBX here' : undefined;
}

function Caption() {
  const busy = useEditor(({ busy, question }) => (question ? undefined : busy));
  const text = useCaption();
  if (busy)
    return (
      <p className="caption busy" role="status">
        {busy}
      </p>
    );
  return text && <p className="caption">{text}</p>;
}

export function PlayTake({ text }: { text: string }) {
  const playing = useLive(({ scriptTime }) => scriptTime !== undefined);
  return (
    <Button
      icon={playing ? Square : Clapperboard}
      title="A take is a timed script of what a game would do. Playing it changes nothing of your set-up."
      onClick={() => (playing ? player.stopScript() : void player.playScript())}
    >
      {playing ? 'Stop the take' : text}
    </Button>
  );
}

export function Picture() {
  const canvas = useRef<HTMLCanvasElement>(null);
  const overlay = useRef<HTMLCanvasElement>(null);
  const [fault, setFault] = useState<string>();
  const paused = useLive(({ paused }) => paused);
  const showJoints = useLive(({ showJoints }) => showJoints);
  const hasScript = useEditor(({ project }) => !!project?.take.script?.length);
  useEffect(() => {
    setEditor({ busy: 'Loading…' });
    const lost = () => setFault('The browser took the graphics away. Your work is saved: reload the page.');
    canvas.current!.addEventListener('webglcontextlost', lost);
    // Everything but the picture works without WebGL.
    void createRenderer(canvas.current!, { onWarning })
      .then((renderer) => new View(canvas.current!, overlay.current!, renderer))
      .catch((error: unknown) => void setFault(`There is no picture: ${reasons(error)[0]}.`))
      .then((view) => (player.start(view), openFirst()));
  }, []);
  return (
    <section className="picture" aria-label="Picture">
      <canvas
        ref={canvas}
        id="view"
        tabIndex={0}
        role="application"
        aria-label="The character. Arrows turn it; plus and minus zoom."
      />
      <canvas ref={overlay} aria-hidden />
      <div className="buttons">
        <Button
          icon={paused ? Play : Pause}
          label={paused ? 'Play' : 'Pause'}
          onClick={() => setLive({ paused: !paused })}
        />
        <Button icon={RotateCcw} label="Restart" onClick={() => player.restart()} />
        <Button
          icon={Bone}
          label="Show joints"
          aria-pressed={showJoints}
          onClick={() => setLive({ showJoints: !showJoints })}
        />
        {hasScript && <PlayTake text="Play the take" />}
      </div>
      {fault && (
        <p className="splash" role="alert">
          {fault}
        </p>
      )}
      <Caption />
    </section>
  );
}
