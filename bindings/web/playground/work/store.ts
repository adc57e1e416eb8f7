// The document with its history, and what the user is looking at.
import { produce } from 'immer';
import { create } from 'zustand';
import { fold, unfold } from '../document/forms.js';
import { groupsAround, type Graph, type Layer, type TransitionKey } from '../document/graph.js';
import type { Place } from '../document/places.js';
import type { Project, SourceKey, TakeJson } from '../document/project.js';

export type Tab = 'States' | 'Mask' | 'Clips' | 'Morphs' | 'Take' | 'Text';

export interface Notice {
  headline: string;
  lines?: string[];
  isError?: boolean;
}

export interface Question {
  headline: string;
  text: string;
  answers: string[];
  answer: (index: number) => void;
}

interface Focus {
  layer: number;
  /** The group whose inside the canvas shows. */
  group: string | null;
  state?: string;
  transition?: TransitionKey;
  node?: number;
  clip?: string;
  source?: SourceKey;
  /** A new object each time that a state is looked for, for the canvas to bring it into view. */
  sought?: { state: string };
}

interface Editor extends Focus {
  project?: Project;
  past: Project[];
  future: Project[];
  tab: Tab;
  /** By name. These three are for trying things out, and no download has them. */
  muted: string[];
  solo?: string;
  values: ReadonlyMap<string, number | boolean>;
  notice?: Notice;
  question?: Question;
  /** What is being loaded or written. */
  busy?: string;
  saving: 'Saved' | 'Saving…' | 'Not saved';
}

const HISTORY = 500;
/** In milliseconds: changes by one control that follow more closely are one step of undo. */
const GESTURE = 700;
const NO_FOCUS = { group: null, state: undefined, transition: undefined, sought: undefined };

export const useEditor = create<Editor>(() => ({
  past: [],
  future: [],
  tab: 'States',
  layer: 0,
  group: null,
  muted: [],
  values: new Map(),
  saving: 'Saved',
}));
export const { getState: editor, setState: setEditor } = useEditor;

export const useProject = (): Project => useEditor(({ project }) => project!);
export const useGraph = (): Graph => useEditor(({ project }) => unfold(project!.graph));
export const useLayer = (): Layer => useEditor(({ project, layer }) => unfold(project!.graph).layers[layer]);

let gesture = { name: undefined as string | undefined, time: 0 };

function show(project: Project, history: Pick<Editor, 'past' | 'future'>): void {
  const layer = Math.min(editor().layer, unfold(project.graph).layers.length - 1);
  setEditor({ project, layer, ...history });
}

/** Starts on another project, with a history of its own. */
export function begin(project: Project, values: Editor['values'] = new Map()): void {
  const focus = { ...NO_FOCUS, layer: 0, node: undefined, clip: undefined, source: undefined };
  setEditor({ project, values, past: [], future: [], muted: [], solo: undefined, tab: 'States', ...focus });
}

/** One step that can be undone. Steps with the same `control`, as from a slider, merge. */
export function commit(project: Project, control?: string): void {
  const { project: before, past } = editor();
  if (project === before) return;
  const merges = control !== undefined && control === gesture.name && performance.now() - gesture.time < GESTURE;
  gesture = { name: control, time: performance.now() };
  show(project, { past: merges ? past : [...past, before!].slice(-HISTORY), future: [] });
}

/** A copy of a project, with the changes that `change` makes to drafts of its graph and take. */
export function changed(project: Project, change: (graph: Graph, take: TakeJson) => unknown): Project {
  const before = { view: unfold(project.graph), take: project.take };
  const { view, take } = produce(before, (draft) => void change(draft.view, draft.take));
  if (view === before.view && take === before.take) return project;
  return { ...project, take, graph: view === before.view ? project.graph : fold(view, project.graph) };
}

export function edit(change: (graph: Graph, take: TakeJson) => unknown, control?: string): void {
  commit(changed(editor().project!, change), control);
}

/** Edits the chosen layer. */
export function editLayer(change: (layer: Layer, graph: Graph, take: TakeJson) => unknown, control?: string): void {
  edit((graph, take) => change(graph.layers[editor().layer], graph, take), control);
}

export function undo(): void {
  const { project, past, future } = editor();
  gesture.name = undefined;
  if (past.length) show(past.at(-1)!, { past: past.slice(0, -1), future: [project!, ...future] });
}

export function redo(): void {
  const { project, past, future } = editor();
  if (future.length) show(future[0], { past: [...past, project!], future: future.slice(1) });
}

export function chooseLayer(layer: number): void {
  if (layer !== editor().layer) setEditor({ layer, ...NO_FOCUS });
}

export const select = (item: Pick<Focus, 'state' | 'transition'>): void =>
  setEditor({ state: undefined, transition: undefined, ...item });

/** Brings a place into view. */
export function goTo({ layer, state, transition, mask, clip, source, command }: Place): void {
  if (clip !== undefined || source) return setEditor({ tab: 'Clips', clip, source });
  if (command !== undefined) return setEditor({ tab: 'Take' });
  if (layer === undefined) return setEditor({ tab: 'Text' });
  const around = state === undefined ? [] : groupsAround(unfold(editor().project!.graph).layers[layer], state);
  const group = transition?.owner ?? around.at(-1)?.name ?? null;
  setEditor({
    tab: mask ? 'Mask' : 'States',
    layer,
    group,
    state,
    transition,
    sought: state === undefined ? undefined : { state },
  });
}

/** Gives the index of the answer, or -1 if the user cancels. */
export function ask(headline: string, text: string, ...answers: string[]): Promise<number> {
  editor().question?.answer(-1);
  return new Promise((resolve) => {
    const answer = (index: number) => (setEditor({ question: undefined }), resolve(index));
    setEditor({ question: { headline, text, answers, answer } });
  });
}
