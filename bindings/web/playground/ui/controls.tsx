// The small controls. Each has a label, which is its name for the keyboard and for screen readers.
import type { LucideIcon } from 'lucide-react';
import { useId, useState, type ButtonHTMLAttributes, type KeyboardEvent, type ReactNode } from 'react';
import { spelling } from '../document/graph.js';

interface Control<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
}

type ButtonProps = ButtonHTMLAttributes<HTMLButtonElement> & { icon?: LucideIcon; label?: string };

/** Without text it shows its icon, and its label on hover. */
export function Button({ icon: Icon, label, children, className = '', ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      className={children ? className : `icon ${className}`}
      aria-label={label}
      title={label}
      {...rest}
    >
      {Icon && <Icon size={15} aria-hidden />}
      {children}
    </button>
  );
}

interface TextProps extends Control<string> {
  /** Why a text cannot be taken. */
  refuse?: (text: string) => string | false | undefined;
  placeholder?: string;
  list?: string;
  className?: string;
  inputMode?: 'text' | 'decimal';
  onStep?: (direction: number) => void;
}

/** It takes effect on Enter or on leaving it, and Escape drops what was typed. */
export function TextInput({ label, value, onChange, refuse, onStep, ...rest }: TextProps) {
  const [typed, setTyped] = useState<string>();
  const fault = typed !== undefined && typed !== value && refuse?.(typed);
  const finish = () => {
    setTyped(undefined);
    if (typed !== undefined && typed !== value && !fault) onChange(typed);
  };
  return (
    <span className={`text ${rest.className ?? ''}`}>
      <input
        {...rest}
        aria-label={label}
        aria-invalid={!!fault}
        title={value}
        spellCheck={false}
        data-typing={typed === undefined ? undefined : ''}
        value={typed ?? value}
        onChange={(event) => setTyped(event.target.value)}
        onBlur={finish}
        onKeyDown={({ key }) => {
          if (key === 'Enter' && !fault) finish();
          if (key === 'Escape') setTyped(undefined);
          if (typed === undefined && (key === 'ArrowUp' || key === 'ArrowDown')) onStep?.(key === 'ArrowUp' ? 1 : -1);
        }}
      />
      {fault && <small role="alert">{fault}</small>}
    </span>
  );
}

export function NameInput({ taken, ...rest }: Control<string> & { taken: string[]; className?: string }) {
  const refuse = (name: string) => (!name.trim() ? 'It needs a name' : taken.includes(name) && 'That name is taken');
  return <TextInput {...rest} refuse={refuse} />;
}

export const rounded = (value: number, digits = 3): number => Number(value.toFixed(digits));

interface NumberProps extends Control<number | undefined> {
  /** What an empty field stands for. Without one it may not be empty. */
  placeholder?: string;
  min?: number;
  max?: number;
  step?: number;
}

export function NumberInput({ value, onChange, min = -Infinity, max = Infinity, step = 0.1, ...rest }: NumberProps) {
  const parse = (text: string) => (text.trim() ? Number(text.replace(',', '.').replace('−', '-')) : undefined);
  const refuse = (text: string) => {
    const number = parse(text);
    if (number === undefined) return rest.placeholder === undefined && 'It needs a number';
    if (!Number.isFinite(number)) return 'It needs a number';
    if (step === 1 && !Number.isInteger(number)) return 'It needs a whole number';
    return number < min ? `At least ${min}` : number > max && `At most ${max}`;
  };
  const start = value ?? (Number(rest.placeholder) || 0);
  return (
    <TextInput
      {...rest}
      className="number"
      // A phone's keypad for decimals may have no minus sign.
      inputMode={min >= 0 ? 'decimal' : 'text'}
      value={typeof value === 'number' ? `${rounded(value, 4)}` : `${value ?? ''}`}
      refuse={refuse}
      onChange={(text) => onChange(parse(text))}
      onStep={(direction) => onChange(Math.min(Math.max(rounded(start + direction * step, 4), min), max))}
    />
  );
}

interface SliderProps extends Control<number> {
  min?: number;
  max?: number;
  step?: number;
  /** Whether a typed number must lie within the range too. */
  bounded?: boolean;
}

/** A range, with its value beside it to be typed in. */
export function Slider({ label, value, onChange, min = 0, max = 1, step = 0.01, bounded }: SliderProps) {
  return (
    <span className="slider">
      <input
        type="range"
        aria-label={label}
        min={min}
        max={max}
        step={step}
        value={value}
        onChange={(event) => onChange(event.target.valueAsNumber)}
      />
      <NumberInput
        label={`${label}, as a number`}
        value={rounded(Number(value))}
        step={step === 1 ? 1 : 0.1}
        {...(bounded && { min, max })}
        onChange={(number) => onChange(number!)}
      />
    </span>
  );
}

export function Switch({ label, value, onChange }: Control<boolean>) {
  return (
    <input
      type="checkbox"
      role="switch"
      aria-label={label}
      checked={value}
      onChange={(e) => onChange(e.target.checked)}
    />
  );
}

interface SelectProps extends Control<string | undefined> {
  /** Names, or the values of a fixed list with their words. */
  options: readonly string[] | Record<string, string>;
  /** The words for no value. Without them one must be chosen. */
  none?: string;
}

/** Options go by their places, so no name can be mistaken for another or for none. */
export function Select({ label, value, onChange, options, none }: SelectProps) {
  const isNames = Array.isArray(options);
  const entries: [string, string][] = isNames ? options.map((name) => [name, name]) : Object.entries(options);
  const at = entries.findIndex(([each]) => (isNames ? each === value : spelling(each) === spelling(value)));
  const chosen = value == null ? 'none' : at < 0 ? 'unknown' : at;
  return (
    <select aria-label={label} value={chosen} onChange={(event) => onChange(entries[Number(event.target.value)]?.[0])}>
      {(none !== undefined || value == null) && (
        <option value="none" disabled={none === undefined}>
          {none}
        </option>
      )}
      {chosen === 'unknown' && <option value="unknown" disabled>{`${value} (not found)`}</option>}
      {entries.map(([, text], index) => (
        <option key={index} value={index}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** A menu that does something with the name that is picked. */
export function Picker({
  label,
  options,
  onPick,
}: Pick<SelectProps, 'label' | 'options'> & { onPick: (name: string) => void }) {
  // On a closed menu these keys would pick the first name that they reach, so they open it.
  const open = (event: KeyboardEvent) => {
    const menu = event.target as HTMLSelectElement;
    if (!/^(Arrow.*|Page.*|Home|End|\S)$/.test(event.key) || event.ctrlKey || event.metaKey || !menu.showPicker) return;
    event.preventDefault();
    menu.showPicker();
  };
  return (
    <span className="picker" onKeyDown={open}>
      <Select
        label={label}
        none={`${label}…`}
        value={undefined}
        options={options}
        onChange={(name) => name !== undefined && onPick(name)}
      />
    </span>
  );
}

export function Search({ label, value, onChange }: Control<string>) {
  return (
    <input
      type="search"
      data-typing
      aria-label={label}
      placeholder={label}
      value={value}
      onChange={(e) => onChange(e.target.value)}
    />
  );
}

export const matches = (name: string, query: string): boolean =>
  query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => name.toLowerCase().includes(word));

/** A line of a form. `help` says what it is for. */
export function Field({ name, help, children }: { name: string; help?: string; children: ReactNode }) {
  return (
    <div className="field" title={help}>
      <span>{name}</span>
      <div>{children}</div>
    </div>
  );
}

export function Section({
  title,
  actions,
  children,
  className,
}: {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
  className?: string;
}) {
  const id = useId();
  return (
    <section aria-labelledby={id} className={className}>
      <div className="heading">
        <h2 id={id}>{title}</h2>
        {actions}
      </div>
      {children}
    </section>
  );
}
