// The page: opens demos and the visitor's files, and runs the frames.
import { createRenderer, loadTake, type Animator, type Problem, type Source, type Take } from 'sinew/studio';
import { DEMOS, showAsItCame, showState, type Behaviour } from './demos.js';
import { byId, element, setText } from './dom.js';
import { sort, type Dropped } from './dropped.js';
import { showError, showWarnings } from './messages.js';
import { Panel } from './panel.js';
import { View } from './view.js';

/** What it takes to open something, and to open it again for its script. */
interface Subject {
  name: string;
  source: Source;
  find: (path: string) => Promise<Blob | undefined> | Blob | undefined;
  /** Replaces the take's own graph. */
  graph?: File;
  hasScript: boolean;
  begin: (animator: Animator) => Behaviour;
  demo?: string;
}

/** After a stall, the animation goes on from where it was. */
const LONGEST_STEP = 0.1;

let view: View;
let shown: { subject: Subject; take: Take; panel: Panel; behaviour: Behaviour } | undefined;
let warnings: Problem[] = [];
let latestOpening = 0;
let drawing = true;

const onWarning = (problem: Problem) => showWarnings((warnings = [...warnings, problem]));
const pressed = (id: string) => byId(id).ariaPressed === 'true';
const press = (id: string, on: boolean) => byId(id).setAttribute('aria-pressed', `${on}`);

/** Loads everything before it replaces anything, so that a bad file leaves the page as it was. */
async function open(subject: Subject, { scripted = false, keepCamera = false } = {}): Promise<void> {
  const opening = ++latestOpening;
  const found: Problem[] = [];
  const options = { onWarning: (problem: Problem) => found.push(problem) };
  let loading = subject.name;
  let take: Take | undefined;
  try {
    take = await loadTake(subject.source, { name: subject.name, files: subject.find, ...options });
    if (subject.graph) {
      loading = subject.graph.name;
      take.animator.loadStateGraph(await subject.graph.arrayBuffer(), { name: loading, ...options });
      take.animator.reset();
      take.advance(0);
    }
    if (opening !== latestOpening) return take.dispose();
    if (!scripted) take.skipScript();
    const next = { subject, take, behaviour: subject.begin(take.animator), panel: new Panel(take) };
    showWarnings((warnings = found));
    view.show(take, keepCamera);
    shown = next;
  } catch (error) {
    take?.dispose();
    if (!shown) setText(byId('hint'), 'Choose a demo, or drop a model here.');
    if (opening === latestOpening) showError(`${loading} was not loaded`, error);
    return;
  }
  drawing = true;
  shown.panel.refresh();
  byId('panel').replaceChildren(shown.panel.node);
  byId('script').hidden = !subject.hasScript;
  press('script', scripted);
  for (const name of Object.keys(DEMOS)) press(`demo-${name}`, name === subject.demo);
}

function openDemo(demo: string): Promise<void> {
  const { take, begin } = DEMOS[demo];
  const source = new URL(take, document.baseURI);
  const find = async (path: string) => {
    const response = await fetch(new URL(`./${encodeURIComponent(path)}`, source));
    return response.ok ? response.blob() : undefined;
  };
  return open({ name: take.split('/').pop()!, source, find, hasScript: true, begin, demo });
}

/** A graph on its own goes onto the model that is shown. */
function subjectOf({ take, model, graph, find }: Dropped): Subject | undefined {
  if (take) return { name: take.name, source: take, find, hasScript: true, begin: showState };
  if (model)
    return { name: model.name, source: model, find, graph, hasScript: false, begin: graph ? showState : showAsItCame };
  return shown && graph && { ...shown.subject, graph, hasScript: false, begin: showState, demo: undefined };
}

async function openFiles(list: FileList | null | undefined): Promise<void> {
  if (!list?.length) return;
  const subject = subjectOf(await sort([...list]));
  if (subject) await open(subject);
  else showError('Nothing was loaded', 'A graph needs a model: drop the two together.');
}

/** Touching anything ends the take's script, which would otherwise undo the change. */
function takeOver(): void {
  shown?.take.skipScript();
  press('script', false);
}

function frame(dt: number): void {
  if (!shown || !drawing) return;
  const { take, panel, behaviour } = shown;
  try {
    take.advance(pressed('pause') ? 0 : dt);
    if (take.time > take.duration && pressed('script')) takeOver();
    view.draw();
    panel.refresh();
    setText(byId('hint'), behaviour.hint());
  } catch (error) {
    drawing = false;
    showError('Playing has stopped', error);
  }
}

function listenForFiles(): void {
  const input = byId<HTMLInputElement>('files');
  byId('open').addEventListener('click', () => input.click());
  input.addEventListener('change', () => void openFiles(input.files).finally(() => (input.value = '')));
  addEventListener('dragover', (event) => {
    event.preventDefault();
    byId('drop').hidden = !event.dataTransfer?.types.includes('Files');
  });
  addEventListener('dragleave', (event) => (byId('drop').hidden ||= !event.relatedTarget));
  addEventListener('drop', (event) => {
    event.preventDefault();
    byId('drop').hidden = true;
    void openFiles(event.dataTransfer?.files);
  });
}

function listenToControls(): void {
  for (const [name, { title }] of Object.entries(DEMOS)) {
    const tab = element('button', { type: 'button', id: `demo-${name}`, 'aria-pressed': 'false' }, title);
    byId('demos')
      .appendChild(tab)
      .addEventListener('click', () => {
        history.replaceState(null, '', `#${name}`);
        void openDemo(name);
      });
  }
  byId('pause').addEventListener('click', () => press('pause', !pressed('pause')));
  byId('skeleton').addEventListener('click', () => press('skeleton', (view.skeleton = !view.skeleton)));
  byId('script').addEventListener('click', () => {
    if (pressed('script')) takeOver();
    else if (shown) void open(shown.subject, { scripted: true, keepCamera: true });
  });
  for (const type of ['input', 'click']) byId('panel').addEventListener(type, takeOver);
}

async function start(): Promise<void> {
  const canvas = byId<HTMLCanvasElement>('view');
  view = new View(canvas, await createRenderer(canvas, { onWarning }), () => {
    takeOver();
    shown?.behaviour.click?.();
  });
  canvas.addEventListener('webglcontextlost', () => {
    drawing = false;
    showError('Playing has stopped', 'The browser took the graphics context away. Reload the page.');
  });
  listenForFiles();
  listenToControls();
  press('pause', matchMedia('(prefers-reduced-motion: reduce)').matches);
  const wanted = location.hash.slice(1);
  await openDemo(Object.hasOwn(DEMOS, wanted) ? wanted : 'arm');
  let last: number | undefined;
  requestAnimationFrame(function next(now) {
    frame(Math.min((now - (last ?? now)) / 1000, LONGEST_STEP));
    last = now;
    requestAnimationFrame(next);
  });
}

byId('dismiss').addEventListener('click', () => showWarnings([]));
addEventListener('error', (event) => showError('That did not work', event.error));
addEventListener('unhandledrejection', (event) => showError('That did not work', event.reason));
start().catch((error: unknown) => {
  byId('hint').hidden = true;
  showError('The playground could not start', error);
});
