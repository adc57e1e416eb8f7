// Small controls. Text only ever goes in as text nodes, so a name from a file is never markup.

/** A control, and the function that shows the present value in it. */
export interface Control {
  node: HTMLElement;
  refresh?: () => void;
}

/** A value that a control shows and changes. */
export interface Binding<T> {
  get: () => T;
  set: (value: T) => void;
}

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | number> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, `${value}`);
  node.append(...children);
  return node;
}

/** Leaves unchanged text alone, so that it can be selected and is not read out again. */
export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

export function group(node: HTMLElement, controls: Control[]): Control {
  node.append(...controls.map((control) => control.node));
  return { node, refresh: () => controls.forEach((control) => control.refresh?.()) };
}

export function row(label: string, ...controls: Control[]): Control {
  const { node, refresh } = group(element('div'), controls);
  return { node: element('div', { class: 'row' }, element('span', { title: label }, label), node), refresh };
}

export function button(label: string, text: string, press: () => void): Control {
  const node = element('button', { type: 'button', class: 'wide', 'aria-label': label }, text);
  node.addEventListener('click', press);
  return { node };
}

export function toggle(label: string, { get, set }: Binding<boolean>): Control {
  const node = element('input', { type: 'checkbox', role: 'switch', 'aria-label': label });
  node.addEventListener('change', () => set(node.checked));
  return { node, refresh: () => (node.checked = get()) };
}

/** A range with its value beside it. */
export function slider(
  label: string,
  min: number,
  max: number,
  step: number,
  { get, set }: Binding<number>,
): Control[] {
  const input = element('input', { type: 'range', min, max, step, 'aria-label': label });
  const value = element('span', { class: 'value', 'aria-hidden': 'true' });
  input.addEventListener('input', () => set(input.valueAsNumber));
  const refresh = () => {
    const now = get();
    if (Math.abs(input.valueAsNumber - now) > step / 2) input.valueAsNumber = now;
    setText(value, now.toFixed(step < 1 ? 2 : 0));
  };
  return [{ node: input, refresh }, { node: value }];
}

export interface Choice {
  text: string;
  choose: () => void;
}

/** `current` gives the choice to show. Lists with a heading become option groups. */
export function menu(label: string, lists: Record<string, Choice[]>, current: () => Choice | undefined): Control {
  const node = element('select', { 'aria-label': label });
  for (const [heading, list] of Object.entries(lists)) {
    const parent = heading && list.length ? node.appendChild(element('optgroup', { label: heading })) : node;
    for (const { text } of list) parent.append(element('option', {}, text));
  }
  const choices = Object.values(lists).flat();
  let shown: Choice | undefined | null = null;
  node.addEventListener('change', () => {
    shown = null;
    choices[node.selectedIndex].choose();
  });
  // Only a change is written, which leaves an open menu alone.
  const refresh = () => {
    if (shown === current()) return;
    shown = current();
    node.selectedIndex = shown ? choices.indexOf(shown) : -1;
  };
  return { node, refresh };
}
