// The controls of one animator. They keep no copy of its state: each frame they show what it says.
import type { Animator, AnimatorEvent, BlendType, Landmarks, Layer, Model, Parameter, Take } from 'sinew/studio';
import { button, element, group, menu, row, slider, toggle, type Choice, type Control } from './dom.js';

const FADE = 0.25;
/** A model may have far more nodes, clips or targets than a page can usefully list. */
const MAX_LISTED = 500;
const LOG_LINES = 5;
const BLEND_TYPES: Record<BlendType, string> = {
  OVERWRITE: 'Overwrite',
  ADDITIVE: 'Additive',
  MODEL_SPACE: 'Model space',
};

function card(title: string | undefined, controls: Control[]): Control {
  const heading = title === undefined ? [] : [element('h3', {}, title)];
  return group(element('div', { class: 'card' }, ...heading), controls);
}

function section(title: string, cards: Control[]): Control[] {
  return cards.length ? [group(element('section', {}, element('h2', {}, title)), cards)] : [];
}

function stateMenu(layer: Layer): Control {
  const states = layer.states.map((text) => ({ text, choose: () => layer.transition(text, FADE) }));
  const names = layer.animator.clips.slice(0, MAX_LISTED);
  const clips = names.map((text) => ({ text, choose: () => layer.playAnim(text, { blendDuration: FADE }) }));
  const choices = [...states, ...clips];
  return menu(`${layer.name} state`, { States: states, Clips: clips }, () => {
    const active = layer.activeState;
    return choices.find((choice) => choice.text === active);
  });
}

function blendMenu(layer: Layer): Control {
  const types = Object.keys(BLEND_TYPES) as BlendType[];
  const choices = types.map((type) => ({ text: BLEND_TYPES[type], choose: () => (layer.blendType = type) }));
  return menu(`${layer.name} blend type`, { '': choices }, () => choices[types.indexOf(layer.blendType)]);
}

/** The nodes' indices from the roots down, whereas a file may list children first. */
function depthFirst({ nodes }: Model): number[] {
  const children = Array.from({ length: nodes.length + 1 }, (): number[] => []);
  for (let node = nodes.length - 1; node >= 0; node--) children[nodes[node].parent + 1].push(node);
  const order = [];
  for (const waiting = children[0]; waiting.length;) {
    order.push(waiting.pop()!);
    for (const child of children[order.at(-1)! + 1]) waiting.push(child);
  }
  return order;
}

/** A switch, and a menu of the layer's own mask and of every subtree. */
function maskControls(layer: Layer): Control[] {
  const { model } = layer.animator;
  const own = layer.mask;
  const order = depthFirst(model);
  const subtrees = order.slice(0, MAX_LISTED).map((node, place) => ({
    text: model.nodes[node].name,
    choose: () => wear(subtrees[place], { [model.nodePath(node)]: { children: true } }),
  }));
  const top = order.find((node) => own?.weight(node));
  const text = top === undefined ? 'As set' : `${model.nodes[top].name} (as set)`;
  const original: Choice[] = own ? [{ text, choose: () => wear(original[0], own) }] : [];
  let chosen: Choice | undefined = original[0] ?? subtrees[0];
  const wear = (choice: Choice, mask: Parameters<Animator['setDetail']>[0]): void => {
    layer.mask = mask;
    chosen = choice;
  };
  const worn = () => {
    const { mask } = layer;
    mask?.dispose();
    return mask !== null;
  };
  return [
    toggle(`${layer.name} mask`, { get: worn, set: (on) => (on ? chosen?.choose() : (layer.mask = null)) }),
    menu(`${layer.name} mask root`, { '': original, 'This node and all below it': subtrees }, () => chosen),
  ];
}

function layerCard(layer: Layer): Control {
  const bar = element('div');
  const weight = { get: () => layer.weight, set: (value: number) => (layer.weight = value) };
  return card(layer.name, [
    { node: element('div', { class: 'progress' }, bar), refresh: () => (bar.style.scale = `${layer.cursor} 1`) },
    row('State', stateMenu(layer)),
    row('Blend type', blendMenu(layer)),
    row('Mask', ...maskControls(layer)),
    row('Weight', ...slider(`${layer.name} weight`, 0, 1, 0.01, weight)),
  ]);
}

function parameterRow(animator: Animator, { name, type }: Parameter, landmarks?: Landmarks): Control {
  const set = (value: number | boolean) => animator.setParameter(name, value);
  const get = () => Number(animator.getParameter(name));
  if (type === 'TRIGGER')
    return row(
      name,
      button(`Trigger ${name}`, 'Trigger', () => animator.setTrigger(name)),
    );
  if (type === 'BOOLEAN') return row(name, toggle(name, { get: () => get() !== 0, set }));
  // A threshold is to be crossed, so the slider goes as far again.
  const values = [0, 1, get()].concat(landmarks?.points ?? [], landmarks?.thresholds.map((value) => 2 * value) ?? []);
  const [min, max] = [
    Math.floor(values.reduce((a, b) => Math.min(a, b))),
    Math.ceil(values.reduce((a, b) => Math.max(a, b))),
  ];
  return row(name, ...slider(name, min, max, type === 'INTEGER' ? 1 : 0.01, { get, set }));
}

/** A slider follows its target's animation until it is moved, and then holds the target. */
function morphCards(animator: Animator): Control[] {
  const places = new Map<string, [node: number, target: number]>();
  animator.model.nodes.forEach(({ targets }, node) => {
    targets.forEach((name, target) => places.has(name) || places.set(name, [node, target]));
  });
  const rows = [...places].slice(0, MAX_LISTED).map(([name, [node, target]]) => {
    const get = () => animator.pose.weights(node)[target];
    return row(name, ...slider(`Morph ${name}`, 0, 1, 0.01, { get, set: (to) => animator.overrideTarget(name, to) }));
  });
  const release = () => places.forEach((_, name) => animator.overrideTarget(name, 0, 0));
  return rows.length ? [card(undefined, [...rows, button('Release the sliders', 'Release the sliders', release)])] : [];
}

function addLayer(animator: Animator): Layer {
  const names = animator.layers.map((layer) => layer.name);
  let number = names.length + 1;
  while (names.includes(`Layer ${number}`)) number++;
  return animator.addLayer(`Layer ${number}`);
}

function describe(event: AnimatorEvent): string {
  const what = event.type === 'CLIP' ? `“${event.name}” in` : event.type.toLowerCase();
  return `${event.layer}: ${what} ${event.state}`;
}

export class Panel {
  readonly node = element('div');
  readonly #animator: Animator;
  readonly #controls: Control[];
  readonly #layers: Control[] = [];
  readonly #layerList = element('div');
  readonly #log = element('ol', { class: 'log', 'aria-label': 'Latest events' });

  constructor({ animator, landmarks }: Take) {
    this.#animator = animator;
    const parameters = animator.parameters.map((parameter) =>
      parameterRow(animator, parameter, landmarks.get(parameter.name)),
    );
    this.#controls = [
      ...section('Parameters', parameters.length ? [card(undefined, parameters)] : []),
      ...section('Layers', [{ node: this.#layerList }, button('Add a layer', 'Add a layer', () => addLayer(animator))]),
      ...section('Morph targets', morphCards(animator)),
      ...section('Events', [card(undefined, [{ node: this.#log }])]),
    ];
    this.node.append(...this.#controls.map((control) => control.node));
  }

  /** Call it after each update. */
  refresh(): void {
    for (const layer of this.#animator.layers.slice(this.#layers.length)) {
      const control = layerCard(layer);
      this.#layers.push(control);
      this.#layerList.append(control.node);
    }
    for (const control of [...this.#layers, ...this.#controls]) control.refresh?.();
    this.#log.prepend(...this.#animator.events.map((event) => element('li', {}, describe(event))).reverse());
    while (this.#log.children.length > LOG_LINES) this.#log.lastChild!.remove();
  }
}
