// The document. Undo keeps it, the browser saves it, and downloads are its parts as they stand.
import { bodyOf, unfold } from './forms.js';
import { freeName, isRouter, type ClipHolder, type ClipSource, type Json, type Layer } from './graph.js';
import { folderOf, normalize } from './paths.js';

export interface Command extends Json {
  do: string;
  at?: number;
}

export interface TakeJson extends ClipHolder, Json {
  model: string;
  /** The graph's path. Without one, the graph is written into the take. */
  graph?: string;
  script?: Command[];
  duration?: number;
  scale?: number;
  humanoid?: Json | string;
  rootBone?: string;
  entityName?: string;
  hidden?: string | string[];
  skipUnknown?: boolean;
  normalizeWeights?: boolean;
}

/** Copies, so that a change on the disk breaks nothing. */
export type Files = ReadonlyMap<string, Blob>;

export interface Project {
  id: string;
  name: string;
  /** The demo that it started from. */
  demo?: string;
  take: TakeJson;
  /** The graph's file, in either form. */
  graph: Json;
  /** It is a cooked file, which plays the graph that was cooked into it. */
  sealed?: boolean;
  files: Files;
}

/** An entry of `clips`, by the file that lists it. */
export interface SourceKey {
  holder: 'graph' | 'take';
  index: number;
}

export const newId = (): string => crypto.getRandomValues(new Uint32Array(2)).join('-');
export const takePath = ({ name }: Project): string => `${name}.take.json`;
export const graphPath = ({ name, take }: Project): string => normalize(take.graph ?? `${name}.graph.json`);
export const asSource = (entry: string | ClipSource): ClipSource =>
  typeof entry === 'string' ? { file: entry } : entry;

/** A graph's file that was named after the project is renamed with it. */
export function renamed(project: Project, name: string): Project {
  const follows = project.take.graph === `${project.name}.graph.json`;
  return { ...project, name, take: follows ? { ...project.take, graph: `${name}.graph.json` } : project.take };
}

export const takeFile = ({ take, graph, sealed }: Project): Json => (take.graph || sealed ? take : { ...take, graph });

/** The entries of `clips`, each with its file's path in the project. */
export function sourcesOf(project: Project): (SourceKey & { source: ClipSource; path?: string })[] {
  return (['graph', 'take'] as const).flatMap((holder) => {
    const { clips } = holder === 'take' ? project.take : (bodyOf(project.graph) as ClipHolder);
    const folder = holder === 'take' ? '' : folderOf(graphPath(project));
    return (clips ?? []).map(asSource).map((source, index) => {
      return { holder, index, source, path: source.file && normalize(folder + source.file) };
    });
  });
}

/** The clip that seems to be the idle, or else the first. */
export const idleAmong = (clips: readonly string[]): string | undefined =>
  clips.find((name) => /^idle$/i.test(name)) ?? clips.find((name) => /idle/i.test(name)) ?? clips[0];

/** A graph for a bare model, which loops its idle. */
export function firstGraph(clips: readonly string[]): Json {
  const clip = idleAmong(clips);
  if (clip === undefined) return { layers: [{ name: 'Base' }] };
  const name = freeName(clip || 'State', ['START', 'ANY', 'END']);
  const states = [{ name, ...(name !== clip && { clip }) }];
  return { layers: [{ name: 'Base', states, transitions: [{ from: 'START', to: name }] }] };
}

/** Whether a command only builds a layer or a state at the start, and if so builds it. */
function lift(layers: Layer[], { do: verb, at, layer: name, state, ...keys }: Command): boolean {
  if (at) return false;
  if (verb === 'addLayer' && typeof name === 'string' && typeof keys.mask !== 'string')
    return !!layers.push({ name, ...keys });
  const layer = name === undefined ? layers[0] : layers.find((each) => each.name === name);
  if (verb !== 'assignAnimation' || !layer || typeof state !== 'string' || typeof keys.clip !== 'string') return false;
  if (state.includes('.') || isRouter(state) || layer.states?.some((each) => each.name === state)) return false;
  layer.transitions ??= [{ from: 'START', to: state }];
  return !!(layer.states ??= []).push({ name: state, ...keys });
}

/** For a take without a graph: the layers and states that its script starts by building become one, to be edited. */
export function liftScript(take: TakeJson): { take: TakeJson; graph: Json } {
  const layers: Layer[] = [{ name: 'Base' }];
  const script = [...(take.script ?? [])];
  while (script.length && lift(layers, script[0])) script.shift();
  const graph = { layers };
  unfold(graph);
  return { take: take.script ? { ...take, script } : take, graph };
}
