// The document with its history, and what the user is looking at.
import { produce } from 'immer';
import { create } from 'zustand';
import { fold, unfold } from '../document/forms.js';
import { groupsAround, type Graph, type Layer, type TransitionKey } from '../document/graph.js';
import type { Place } from '../document/places.js';
import type { Project, SourceKey, TakeJson } from '../document/project.js';
import { listed } from '../document/removals.js';

/** A wide screen always shows the layers, and has the states in place of their tab. */
export type Tab = 'Layers' | 'States' | 'Mask' | 'Clips' | 'Morphs' | 'Take' | 'Text';

export interface Notice {
  headline: string;
  lines?: string[];
  isError?: boolean;
  /** It holds nothing to act on, so the next edit dismisses it. */
  isPassing?: boolean;
}

export interface Question {
  headline: string;
  text: string;
  answers: string[];
  /** The first answer takes something away. */
  isRemoval?: boolean;
  answer: (index: number) => void;
}

interface Focus {
  layer: number;
  /** The group whose inside the canvas shows. */
  group: string | null;
  state?: string;
  transition?: TransitionKey;
  /** The one whose settings are open. */
  parameter?: number;
  node?: number;
  clip?: string;
  source?: SourceKey;
  /** A new object each time that a state is looked for, for the canvas to bring it into view. */
  sought?: { state: string };
  /** Likewise for a line of the graph's text, from 1. */
  soughtLine?: { line: number };
}

/** All that is saved of a project. */
export interface Work {
  project: Project;
  past: Project[];
  future: Project[];
  /** By name. These three are for trying things out, and no download has them. */
  muted: string[];
  solo?: string;
  values: ReadonlyMap<string, number | boolean>;
  /** What has been typed under Text and not applied, and the text that it began as. */
  draft?: { text: string; base: string };
}

interface Editor extends Focus, Omit<Work, 'project'> {
  project?: Project;
  tab: Tab;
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
  tab: 'Layers',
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
  // What it asked about may no longer be there.
  editor().question?.answer(-1);
  const layer = Math.min(editor().layer, unfold(project.graph).layers.length - 1);
  setEditor({ project, layer, ...history });
}

export function workOf({ project, past, future, muted, solo, values, draft }: Editor): Work {
  return { project: project!, past, future, muted, solo, values, draft };
}

/** Starts on another project, with a history of its own. */
export function begin(work: Partial<Work> & Pick<Work, 'project'>): void {
  const fresh = { past: [], future: [], muted: [], solo: undefined, values: new Map(), draft: undefined };
  const focus = { ...NO_FOCUS, layer: 0, parameter: undefined, node: undefined, clip: undefined, source: undefined };
  editor().question?.answer(-1);
  gesture.name = undefined;
  setEditor({ ...fresh, ...work, tab: 'Layers', ...focus });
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
  // Not during a drag, under which the page would shift.
  if (editor().notice?.isPassing && control === undefined) setEditor({ notice: undefined });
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
export function goTo({ layer, state, transition, mask, clip, source, command, parameter, line }: Place): void {
  if (parameter !== undefined) return setEditor({ tab: 'Layers' });
  if (clip !== undefined || source) return setEditor({ tab: 'Clips', clip, source });
  if (command !== undefined) return setEditor({ tab: 'Take' });
  if (layer === undefined)
    return setEditor(line === undefined ? { tab: 'Take' } : { tab: 'Text', soughtLine: { line } });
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

function put(question: Omit<Question, 'answer'>): Promise<number> {
  editor().question?.answer(-1);
  return new Promise((resolve) => {
    const answer = (index: number) => (setEditor({ question: undefined }), resolve(index));
    setEditor({ question: { ...question, answer } });
  });
}

/** Gives the index of the answer, or -1 if the user cancels. */
export const ask = (headline: string, text: string, ...answers: string[]) => put({ headline, text, answers });

/** Asks before something is taken away. */
export const agreed = async (headline: string, text: string, answer: string): Promise<boolean> =>
  (await put({ headline, text, answers: [answer], isRemoval: true })) === 0;

/** Removes a thing at once if nothing goes with it, and otherwise asks first. */
export async function removeAsking(thing: string, contents: string[], remove: () => void): Promise<void> {
  const text = `This also removes ${listed(contents)}. Undo brings everything back.`;
  if (!contents.length || (await agreed(`Remove ${thing}?`, text, 'Remove'))) remove();
}
