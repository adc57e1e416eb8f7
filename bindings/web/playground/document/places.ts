// Finds the part of the interface that a problem's line and column stand for.
import type { Problem } from 'sinew/studio';
import { bodyOf, inEditorForm, keyOf, unfold } from './forms.js';
import { allTransitions, descendants, isRouter, type Json, type Machine, type TransitionKey } from './graph.js';
import { pathAt } from './json.js';
import type { SourceKey } from './project.js';

export interface Place {
  layer?: number;
  state?: string;
  transition?: TransitionKey;
  mask?: boolean;
  parameter?: string;
  /** Its events. */
  clip?: string;
  source?: SourceKey;
  command?: number;
  /** Of the graph's text, for what no panel shows. */
  line?: number;
}

export interface PlacedProblem extends Problem {
  place: Place;
}

type Path = (string | number)[];

function inMachine(machine: Machine, owner: string | null, [key, index, ...rest]: Path): Place {
  if (key === 'transitions' && typeof index === 'number') return { transition: { owner, index } };
  const state = key === 'states' ? machine.states?.[index as number] : undefined;
  if (!state || isRouter(state.name)) return owner === null ? { mask: key === 'mask' } : { state: owner };
  return inMachine(state, state.name, rest);
}

function inGraph(file: Json, path: Path): Place {
  const [key, which, ...rest] = bodyOf(file) === file ? path : path.slice(1);
  const { layers, parameters } = unfold(file);
  const named = (item: object, index: number) => (keyOf(item) ?? index) === which;
  if (key === 'parameters') return { parameter: parameters.find(named)?.name };
  if (key === 'events' && which !== undefined) return { clip: `${which}` };
  if (key === 'clips' && typeof which === 'number') return { source: { holder: 'graph', index: which } };
  for (const [layer, each] of layers.entries()) {
    if (key === 'layers' && named(each, layer)) return { layer, ...inMachine(each, null, rest) };
    if (!inEditorForm(file)) continue;
    const state = key === 'states' && descendants(each).find(named);
    const link = key === 'transitions' && allTransitions(each).find(({ transition }) => keyOf(transition) === which);
    if (state) return { layer, state: state.name };
    if (link) return { layer, transition: { owner: link.owner, index: link.index } };
  }
  return {};
}

/** For a problem in `text`, which is that of a graph. */
export function placeInGraph(graph: Json, text: string, { line, column }: Problem): Place {
  const place = line ? inGraph(graph, pathAt(text, line, column)) : {};
  return Object.keys(place).length ? place : { line };
}

/** For a problem in `text`, which is that of a take. */
export function placeInTake(graph: Json, text: string, { line, column }: Problem): Place {
  const [key, ...rest] = line ? pathAt(text, line, column) : [];
  const [which] = rest;
  if (key === 'graph') return inGraph(graph, rest);
  if (key === 'events' && which !== undefined) return { clip: `${which}` };
  if (typeof which !== 'number') return {};
  return key === 'clips' ? { source: { holder: 'take', index: which } } : key === 'script' ? { command: which } : {};
}

/** As `sinew check` prints it. */
export function describe({ file, line, column, severity, message }: Problem): string {
  return [[file, line, column].filter(Boolean).join(':'), severity.toLowerCase(), message].filter(Boolean).join(': ');
}
