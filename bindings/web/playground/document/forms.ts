// A graph's file has one of two forms. The editor works on a view of either, and writes changes back in the file's form.
import { isObject, subtrees, descendants, type Graph, type Json, type Machine, type State } from './graph.js';
import type { Layer, Parameter, Transition } from './graph.js';

/** On an object of the view: its key or id in the file. */
const KEY = Symbol();
/** On a parameter that the file names by its key alone. */
const UNNAMED = Symbol();
type Marked = Json & { [KEY]?: string; [UNNAMED]?: boolean };
type Pool = Record<string, Json>;

/** How the PlayCanvas Editor draws a node. */
const NODE_TYPES = new Map([
  ['START', 3],
  ['ANY', 4],
  ['END', 5],
]);

const views = new WeakMap<Json, Graph>();

export const keyOf = (item: object): string | undefined => (item as Marked)[KEY];
/** A project's list of assets has the graph under `data`. */
export const bodyOf = (file: Json): Json => (!file.layers && isObject(file.data) ? file.data : file);
export const inEditorForm = (file: Json): boolean => isObject(bodyOf(file).states);

const isNote = (key: string, value: unknown): boolean =>
  !isObject(value) || (/^(comment$|extras$|[_$]|\/\/)/.test(key) && !('type' in value));
const notesOf = (items: unknown): Json =>
  Object.fromEntries(Object.entries(isObject(items) ? items : {}).filter(([key, value]) => isNote(key, value)));

function listOf(items: unknown): Marked[] {
  if (!isObject(items)) return (items ?? []) as Marked[];
  const entries = Object.entries(items).filter(([key, value]) => !isNote(key, value));
  return entries.map(([key, value]) => ({ ...(value as Json), [KEY]: key }));
}

function withoutMarks(item: object): Json {
  return Object.fromEntries(Object.entries(item));
}

/** Keeps each item's id, and gives a new item the next. */
function byId(items: object[], notes: Json = {}): Json {
  let next = Math.max(-1, ...items.map((item) => Number(keyOf(item))).filter(Number.isFinite)) + 1;
  return { ...notes, ...Object.fromEntries(items.map((item) => [keyOf(item) ?? next++, withoutMarks(item)])) };
}

function unfoldMachine(machine: Json, body: Json): Json {
  const fetch = (pool: unknown, id: unknown): Marked => {
    const item = (pool as Pool)[id as string];
    if (!isObject(item)) throw new Error(`nothing has the id ${id}`);
    return { ...item, [KEY]: `${id}` };
  };
  const states = ((machine.states ?? []) as unknown[]).map((id) => fetch(body.states, id));
  const transitions = (machine.transitions as unknown[] | undefined)?.map((id) => {
    const transition = fetch(body.transitions, id);
    const [from, to] = [transition.from, transition.to].map((end) => fetch(body.states, end).name);
    return { ...transition, from, to, ...(!!transition.conditions && { conditions: listOf(transition.conditions) }) };
  });
  return {
    ...machine,
    states: states.map((state) => (state.states ? unfoldMachine(state, body) : state)),
    ...(transitions && { transitions }),
  };
}

/** Throws unless the lists and names that the interface walks are lists and names. The library judges the rest. */
function checkShape(graph: Graph): void {
  const need = (holds: unknown): void => {
    if (!holds) throw new Error('a list or a name is missing, or is of the wrong type');
  };
  const objects = (list: unknown) => need(list == null || (Array.isArray(list) && list.every(isObject)));
  const texts = (...values: unknown[]) => need(values.every((value) => typeof value === 'string'));
  const checkMachine = ({ name, states, transitions }: Machine): void => {
    texts(name);
    [states, transitions].forEach(objects);
    states?.forEach(checkMachine);
    for (const { from, to, conditions } of transitions ?? []) {
      texts(from, to);
      objects(conditions);
    }
  };
  [graph.layers, graph.parameters].forEach(objects);
  need(graph.layers.length && (graph.clips == null || Array.isArray(graph.clips)));
  graph.layers.forEach(checkMachine);
  for (const { name, type } of graph.parameters) texts(name, type);
  for (const state of graph.layers.flatMap(descendants))
    for (const tree of subtrees(state.blendTree)) objects(tree.children);
}

/** The view of a graph's file. It throws if the file is too broken to show. */
export function unfold(file: Json): Graph {
  let view = views.get(file);
  if (view) return view;
  const body = bodyOf(file);
  const layers = listOf(body.layers).map((layer) => (inEditorForm(file) ? unfoldMachine(layer, body) : layer));
  const parameters = listOf(body.parameters).map((each) =>
    each.name == null ? { name: each[KEY], ...each, [UNNAMED]: true } : each,
  );
  view = { ...body, layers, parameters } as unknown as Graph;
  checkShape(view);
  views.set(file, view);
  return view;
}

/** The Editor's states or transitions, as they are written out again. Those that no layer used stay. */
class Pooled {
  readonly items: Pool;
  readonly #claimed = new Set<string>();
  #next: number;

  constructor(before: unknown, used: object[]) {
    this.items = { ...(before as Pool) };
    this.#next = Math.max(-1, ...Object.keys(this.items).map(Number).filter(Number.isFinite)) + 1;
    for (const item of used) delete this.items[keyOf(item)!];
  }

  /** An item's own id, unless it is new or another layer has taken that. */
  claim(item: object): number | string {
    const own = keyOf(item);
    const id = own === undefined || this.#claimed.has(own) ? `${this.#next++}` : own;
    this.#claimed.add(id);
    return `${Number(id)}` === id ? Number(id) : id;
  }
}

function foldLayer(layer: Layer, states: Pooled, transitions: Pooled): Json {
  const ids = new Map(descendants(layer).map((state) => [state.name, states.claim(state)]));
  const foldMachine = (machine: Machine): Json => {
    const listed = new Map<string, number | string>();
    const list = (state: State): number | string => {
      const id = ids.get(state.name) ?? states.claim(state);
      const own = state.states ? foldMachine(state) : withoutMarks(state);
      const isNew = keyOf(state) !== `${id}`;
      states.items[id] = isNew ? { ...own, id, nodeType: NODE_TYPES.get(state.name) ?? 1 } : own;
      listed.set(state.name, id);
      return id;
    };
    const idOf = (name: string) => listed.get(name) ?? ids.get(name) ?? list({ name });
    const foldTransition = (transition: Transition): number | string => {
      const { from, to, conditions } = transition;
      const id = transitions.claim(transition);
      transitions.items[id] = {
        ...(keyOf(transition) === undefined && { edgeType: 1, conditions: {} }),
        ...withoutMarks(transition),
        from: idOf(from),
        to: idOf(to),
        ...(conditions && { conditions: byId(conditions) }),
      };
      return id;
    };
    machine.states?.forEach(list);
    const links = machine.transitions?.map(foldTransition);
    return { ...withoutMarks(machine), states: [...listed.values()], ...(links && { transitions: links }) };
  };
  return foldMachine(layer);
}

function foldParameters(parameters: Parameter[], before: unknown, editorForm: boolean): unknown {
  if (Array.isArray(before)) return parameters;
  if (editorForm) return byId(parameters, notesOf(before));
  const entries = parameters.map((parameter) => {
    const { name, ...unnamed } = withoutMarks(parameter);
    return [name, (parameter as unknown as Marked)[UNNAMED] ? unnamed : withoutMarks(parameter)];
  });
  return entries.length || before ? { ...notesOf(before), ...Object.fromEntries(entries) } : undefined;
}

/** The file that has a changed view, in the form of the file that it came from. */
export function fold(view: Graph, file: Json): Json {
  const before = bodyOf(file);
  const editorForm = inEditorForm(file);
  const body: Json = { ...view, parameters: foldParameters(view.parameters, before.parameters, editorForm) };
  if (!body.parameters) delete body.parameters;
  let layers: object[] = view.layers;
  if (editorForm) {
    const within = (machine: Machine): Machine[] => [machine, ...(machine.states ?? []).flatMap(within)];
    const used = unfold(file).layers.flatMap(within);
    const usedStates = used.flatMap((machine) => machine.states ?? []);
    const usedTransitions = used.flatMap((machine) => machine.transitions ?? []);
    const [states, transitions] = [
      new Pooled(before.states, usedStates),
      new Pooled(before.transitions, usedTransitions),
    ];
    layers = view.layers.map((layer) => foldLayer(layer, states, transitions));
    Object.assign(body, { states: states.items, transitions: transitions.items, layers });
  }
  if (isObject(before.layers)) {
    // Layers stack in the order of their ids, so the ids stay in order and the layers move among them.
    const ids = Object.keys(byId(view.layers));
    body.layers = {
      ...notesOf(before.layers),
      ...Object.fromEntries(ids.map((id, i) => [id, withoutMarks(layers[i])])),
    };
  }
  return before === file ? body : { ...file, data: body };
}
