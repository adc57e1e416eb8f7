// Keeps the character playing the document, and runs the frames.
import { Animator, type Layer, type Take } from 'sinew/studio';
import { unfold } from '../document/forms.js';
import { isTrigger } from '../document/graph.js';

import type { Project } from '../document/project.js';
import { editor, setEditor, useEditor } from '../work/store.js';
import { fail, run } from '../work/tasks.js';
import { live, observe, setLive } from './live.js';
import { ScriptCheck } from './script-check.js';
import { Shelf } from './shelf.js';
import { openWhole, Stage } from './stage.js';
import type { View } from './view.js';

/** In seconds. After a stall, the animation goes on from where it was. */
const LONGEST_STEP = 0.1;
/** Between two copies of the state for the interface. */
const REPORT_INTERVAL = 0.06;
const EVENTS_SHOWN = 3;

/** A value that the library refuses, such as one for a parameter that has changed its type, is left out. */
function attempt(action: () => void): void {
  try {
    action();
  } catch {
    // The problems list says what is wrong with the graph.
  }
}

class Player {
  #view: View | undefined;
  #offered: Stage | undefined;
  #script: Take | undefined;
  #preview: { name: string; animator: Animator; duration: number } | undefined;
  readonly #scriptCheck = new ScriptCheck(() => live().stage?.fits(editor().project!) && this.#apply());
  #sinceReport = Infinity;
  #stopped = false;

  /** The one that the interface shows. */
  get animator(): Animator | undefined {
    return (this.#script ?? live().stage?.take)?.animator;
  }

  start(view: View | undefined): void {
    this.#view = view;
    useEditor.subscribe((now, before) => {
      if (now.project !== before.project || now.muted !== before.muted || now.solo !== before.solo)
        this.#follow(now.project!, before.project);
    });
    let last: number | undefined;
    const next = (now: number): void => {
      requestAnimationFrame(next);
      const dt = Math.min((now - (last ?? now)) / 1000, LONGEST_STEP);
      last = now;
      try {
        if (!this.#stopped) this.#frame(dt);
      } catch (error) {
        this.#stopped = true;
        fail('Playing has stopped', error);
      }
    };
    requestAnimationFrame(next);
  }

  /** Hands over a stage for the project that is about to be shown, which saves loading it again. */
  offer(stage: Stage): void {
    if (stage !== live().stage) this.#offered = stage;
  }

  findLayer(name: string): Layer | undefined {
    return this.animator?.layers.find((layer) => layer.name === name);
  }

  /** Acts on the character by hand, which ends the take's script. The result shows even while paused. */
  drive(action: (animator: Animator) => void): void {
    this.stopScript();
    attempt(() => action(this.animator!));
    this.#report();
  }

  setParameter(name: string, value: number | boolean): void {
    this.drive((animator) => animator.setParameter(name, value));
    setEditor({ values: new Map([...editor().values, [name, value]]) });
  }

  goToState(layer: string, state: string): void {
    this.drive((animator) => {
      animator.findLayer(layer).transition(state, live().paused ? 0 : 0.2);
      animator.evaluate();
    });
  }

  holdTarget(name: string, value: number | undefined): void {
    const held = new Map(live().held);
    if (value === undefined) held.delete(name);
    else held.set(name, value);
    this.drive((animator) => animator.overrideTarget(name, value ?? 0, value === undefined ? 0 : 1));
    setLive({ held });
  }

  /** Every layer starts afresh, with the parameters as the sliders have them. */
  restart(): void {
    this.drive((animator) => {
      animator.reset();
      this.#restoreControls(animator);
      live().stage!.take.advance(0);
    });
  }

  /** Plays the take from its start on a character of its own, and leaves the one that is being edited alone. */
  playScript(): Promise<void> {
    return run('Loading the take…', 'The take does not play', async () => {
      const { project } = editor();
      const take = await openWhole(project!, new Shelf(project!.files));
      this.stopScript();
      if (project !== editor().project) return take.dispose();
      this.#script = take;
      setLive({ scriptTime: 0, paused: false });
    });
  }

  stopScript(): void {
    if (!this.#script) return;
    this.#view?.release(this.#script);
    this.#script.dispose();
    this.#script = undefined;
    setLive({ scriptTime: undefined });
  }

  #restoreControls(animator: Animator): void {
    const triggers = unfold(editor().project!.graph).parameters.filter(isTrigger);
    for (const [name, value] of editor().values)
      if (!triggers.some((each) => each.name === name)) attempt(() => animator.setParameter(name, value));
    for (const [name, value] of live().held) attempt(() => animator.overrideTarget(name, value));
  }

  #follow(project: Project, before: Project | undefined): void {
    this.stopScript();
    this.#scriptCheck.plan(project);
    const offered = this.#offered;
    this.#offered = undefined;
    if (offered?.fits(project)) this.#show(offered, project.id !== before?.id);
    else if (live().stage?.fits(project)) this.#apply();
    else void run('Loading…', 'The change was not loaded', () => this.#reload());
    if (offered !== live().stage) offered?.dispose();
  }

  async #reload(): Promise<void> {
    const project = editor().project!;
    if (live().stage?.fits(project)) return;
    const stage = await Stage.open(project);
    if (stage.fits(editor().project!)) this.#show(stage, false);
    else stage.dispose();
  }

  #show(stage: Stage, isNew: boolean): void {
    const before = live().stage;
    this.#endPreview();
    this.#stopped = false;

    setLive({ stage, events: [], ...(isNew && { held: new Map() }) });
    this.#apply();
    this.restart();
    this.#view?.frame(stage.take.animator, isNew);
    if (before) this.#view?.release(before.take);
    before?.dispose();
  }

  #apply(): void {
    const { project, muted, solo } = editor();
    const stage = live().stage!;
    const names = unfold(project!.graph).layers.map(({ name }) => name);
    const soloed = solo !== undefined && names.includes(solo);
    const silent = names.filter((name) => (soloed ? name !== solo : muted.includes(name)));
    const problems = [...this.#scriptCheck.amend(stage.apply(project!, silent)), ...stage.problems];
    setLive({ problems: problems.sort((a, b) => a.severity.localeCompare(b.severity)) });
    this.#report();
  }

  #endPreview(): void {
    this.#preview?.animator.dispose();
    this.#preview = undefined;
  }

  /** The animator that shows the chosen clip alone, while the Clips tab is open. */
  #previewed(stage: Stage, dt: number): Animator | undefined {
    const { tab, clip: name } = editor();
    const clip = tab === 'Clips' && !this.#script ? stage.clips.find((each) => each.name === name) : undefined;
    if (clip?.name !== this.#preview?.name) this.#endPreview();
    if (!clip) return undefined;
    if (!this.#preview) {
      this.#preview = {
        name: clip.name,
        duration: clip.duration,
        animator: new Animator(stage.model, { clips: [clip] }),
      };
      this.#preview.animator.baseLayer.playAnim(clip.name, { playback: 'NONE' });
    }
    const { animator, duration } = this.#preview;
    if (dt) setLive({ previewTime: duration && (live().previewTime + dt) % duration });
    animator.baseLayer.cursor = duration && Math.min(live().previewTime / duration, 1);
    animator.update(0);
    return animator;
  }

  #frame(elapsed: number): void {
    const { stage, paused } = live();
    if (!stage) return;
    if (this.#script && this.#script.time > this.#script.duration) this.stopScript();
    const dt = paused ? 0 : elapsed;
    const take = this.#script ?? stage.take;
    take.advance(dt);
    const fired = take.animator.events.flatMap((event) => (event.type === 'CLIP' ? [event.name] : []));
    if (fired.length) setLive({ events: [...live().events, ...fired].slice(-EVENTS_SHOWN) });
    const preview = this.#previewed(stage, dt);
    const { characters } = take;
    const previewed = preview && [{ pose: preview.pose, hiddenParts: characters[0].hiddenParts }];
    this.#view?.draw(preview ?? take.animator, previewed ?? characters);
    if ((this.#sinceReport += elapsed) >= REPORT_INTERVAL) this.#report();
  }

  #report(): void {
    this.#sinceReport = 0;
    if (this.animator) setLive({ ...observe(this.animator), scriptTime: this.#script?.time });
  }
}

export const player = new Player();
