// Menus. A browser's own cuts long names short and cannot be searched, so these wrap their names, and have a search.
import { Check, ChevronDown } from 'lucide-react';
import { useEffect, useId, useLayoutEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { spelling } from '../document/graph.js';
import { matches, stepFor, wrappable, type Control } from './controls.js';

interface Item {
  text: string;
  pick: () => void;
  /** It stands for no name from a file. */
  special?: boolean;
}

interface MenuProps {
  label: string;
  items: Item[];
  chosen?: number;
}

/** With more items, a menu has a search. */
const MOST_UNSEARCHED = 8;
/** In CSS pixels. */
const [GAP, TALLEST] = [4, 420];

/** Puts a list below its button, or above if there is more room there. */
function placeBeside(list: HTMLElement, button: HTMLElement): void {
  const { left, top, bottom, width } = button.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const { style } = list;
  style.minWidth = `${width}px`;
  // It keeps its width while a search empties it.
  style.width = `${Math.ceil(list.getBoundingClientRect().width)}px`;
  style.left = `${Math.max(GAP, Math.min(left, clientWidth - list.offsetWidth - GAP))}px`;
  const below = clientHeight - bottom;
  const goesBelow = below > Math.min(list.offsetHeight + 2 * GAP, TALLEST, top);
  style[goesBelow ? 'top' : 'bottom'] = `${GAP + (goesBelow ? bottom : clientHeight - top)}px`;
  style.maxHeight = `${Math.min((goesBelow ? below : top) - 2 * GAP, TALLEST)}px`;
}

function List({ label, items, chosen, button, onClose }: MenuProps & { button: HTMLElement; onClose: () => void }) {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  const [query, setQuery] = useState('');
  const [cursor, setCursor] = useState(Math.max(chosen ?? 0, 0));
  const shown = items.filter(({ text }) => matches(text, query));
  const searched = items.length > MOST_UNSEARCHED;
  const reveal = (index: number) => document.getElementById(`${id}-${index}`)?.scrollIntoView({ block: 'nearest' });
  useLayoutEffect(() => {
    dialog.current!.showModal();
    // On a touch screen, the search would cover the list with a keyboard.
    if (matchMedia('(pointer: coarse)').matches) document.getElementById(id)!.focus();
    placeBeside(dialog.current!, button);
  }, [button, id]);
  useEffect(() => void reveal(cursor), [query]);
  const close = (picked?: Item) => {
    dialog.current!.close();
    button.focus();
    onClose();
    picked?.pick();
  };
  const search = (text: string) => {
    setQuery(text);
    const found = items.filter((item) => matches(item.text, text));
    setCursor(
      Math.max(
        found.findIndex((item) => item.text.toLowerCase() === text.toLowerCase()),
        0,
      ),
    );
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const { key } = event;
    const startsWithKey = ({ text }: Item) => key.length === 1 && text.toLowerCase().startsWith(key.toLowerCase());
    const step = stepFor(key, cursor, shown.length);
    const next = step ?? (searched ? -1 : shown.findIndex(startsWithKey));
    event.stopPropagation();
    if (next >= 0) {
      setCursor(next);
      reveal(next);
    } else if (key === 'Escape' || key === 'Tab') close();
    else if (key === 'Enter' || (key === ' ' && !query)) close(shown[cursor]);
    else return;
    event.preventDefault();
  };
  const focused = { 'aria-activedescendant': shown[cursor] && `${id}-${cursor}` };
  return (
    <dialog
      ref={dialog}
      className="menu"
      onClose={onClose}
      onKeyDown={onKeyDown}
      onClick={({ target }) => target === dialog.current && close()}
    >
      {searched && (
        <input
          type="search"
          aria-label="Search the menu"
          aria-controls={id}
          placeholder="Search"
          {...focused}
          value={query}
          onChange={({ target }) => search(target.value)}
        />
      )}
      <div role="listbox" id={id} aria-label={`${label}: choices`} tabIndex={searched ? -1 : 0} {...focused}>
        {shown.map((item, index) => (
          <div
            key={index}
            id={`${id}-${index}`}
            role="option"
            aria-label={item.text}
            className={item.special ? 'quiet' : ''}
            aria-selected={index === cursor}
            onPointerMove={() => setCursor(index)}
            onClick={() => close(item)}
          >
            <span className="fill">{wrappable(item.text)}</span>
            {item === items[chosen ?? -1] && <Check size={14} aria-hidden />}
          </div>
        ))}
        {!shown.length && <p className="quiet">{query ? 'Nothing has that name.' : 'There are none yet.'}</p>}
      </div>
    </dialog>
  );
}

function Menu({ className, children, ...menu }: MenuProps & { className: string; children: ReactNode }) {
  const [button, setButton] = useState<HTMLElement>();
  const openByArrow = (event: KeyboardEvent<HTMLElement>) => {
    if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
    event.preventDefault();
    setButton(event.currentTarget);
  };
  return (
    <>
      <button
        type="button"
        role="combobox"
        className={className}
        aria-label={menu.label}
        aria-expanded={!!button}
        onClick={({ currentTarget }) => setButton(currentTarget)}
        onKeyDown={openByArrow}
      >
        {children}
        <ChevronDown size={13} aria-hidden />
      </button>
      {button && <List {...menu} button={button} onClose={() => setButton(undefined)} />}
    </>
  );
}

/** Further things that a menu can do, by their words. */
type Others = Record<string, () => void>;

const itemsOf = (others: Others): Item[] =>
  Object.entries(others).map(([text, pick]) => ({ text, pick, special: true }));

/** Names, or the values of a fixed list with their words. */
type Options = readonly string[] | Record<string, string>;

const entriesOf = (options: Options): [value: string, text: string][] =>
  Array.isArray(options) ? options.map((name) => [name, name || '(no name)']) : Object.entries(options);

interface SelectProps extends Control<string | undefined> {
  options: Options;
  /** The words for no value. Without them one must be chosen. */
  none?: string;
  others?: Others;
  className?: string;
}

export function Select({ label, value, onChange, options, none, others = {}, className = '' }: SelectProps) {
  const entries = [...(none === undefined ? [] : [[undefined, none] as const]), ...entriesOf(options)];
  const isValue = (each: string | undefined) =>
    value == null || each === undefined || Array.isArray(options)
      ? each === (value ?? undefined)
      : spelling(each) === spelling(value);
  const chosen = entries.findIndex(([each]) => isValue(each));
  const items = entries.map(([each, text], index) => ({
    text,
    special: each === undefined,
    pick: () => index !== chosen && onChange(each),
  }));
  const text = items[chosen]?.text ?? (value == null ? '' : `${value} (not found)`);
  return (
    <Menu label={label} items={[...items, ...itemsOf(others)]} chosen={chosen} className={`select ${className}`}>
      <span className={value == null ? 'fill quiet' : 'fill'}>{wrappable(text)}</span>
    </Menu>
  );
}

interface PickerProps {
  label: string;
  options: Options;
  onPick: (name: string) => void;
  others?: Others;
}

/** A menu that does something with the name that is picked. */
export function Picker({ label, options, onPick, others = {} }: PickerProps) {
  const items = [...itemsOf(others), ...entriesOf(options).map(([each, text]) => ({ text, pick: () => onPick(each) }))];
  return (
    <Menu label={label} items={items} className="picker">
      {label}
    </Menu>
  );
}
