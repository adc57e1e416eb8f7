// The small controls. Each has a label, which is its name for the keyboard and for screen readers.
import type { LucideIcon } from 'lucide-react';
import { Fragment, useId, useState, type ButtonHTMLAttributes, type KeyboardEvent, type ReactNode } from 'react';

export interface Control<T> {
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
  /** It grows to show a long text whole. */
  wraps?: boolean;
  className?: string;
  inputMode?: 'text' | 'decimal';
  onStep?: (direction: number) => void;
}

/** It takes effect on Enter or on leaving it, and Escape drops what was typed. */
export function TextInput({ label, value, onChange, refuse, onStep, wraps, className = '', ...rest }: TextProps) {
  const Input = wraps ? 'textarea' : 'input';
  const [typed, setTyped] = useState<string>();
  const fault = typed !== undefined && typed !== value && refuse?.(typed);
  const finish = () => {
    setTyped(undefined);
    if (typed !== undefined && typed !== value && !fault) onChange(typed);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const { key } = event;
    if (event.nativeEvent.isComposing) return;
    if (key === 'Enter') event.preventDefault();
    if (key === 'Enter' && !fault) finish();
    if (key === 'Escape') setTyped(undefined);
    if (typed === undefined && (key === 'ArrowUp' || key === 'ArrowDown')) onStep?.(key === 'ArrowUp' ? 1 : -1);
  };
  return (
    <span className={`text ${className}`} data-text={wraps ? (typed ?? value) : undefined}>
      <Input
        {...rest}
        {...(wraps && { rows: 1, cols: 1 })}
        aria-label={label}
        aria-invalid={!!fault}
        spellCheck={false}
        autoCapitalize="off"
        enterKeyHint="done"
        data-typing={typed === undefined ? undefined : ''}
        value={typed ?? value}
        onChange={({ target }) => setTyped(target.value.replaceAll('\n', ' '))}
        onBlur={finish}
        onKeyDown={onKeyDown}
      />
      {fault && <small role="alert">{fault}</small>}
    </span>
  );
}

export function NameInput({ taken, ...rest }: Control<string> & { taken: string[]; className?: string }) {
  const refuse = (name: string) => (!name.trim() ? 'It needs a name' : taken.includes(name) && 'That name is taken');
  return <TextInput {...rest} wraps refuse={refuse} />;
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

export function Search({ label, value, onChange, short }: Control<string> & { short?: boolean }) {
  return (
    <input
      type="search"
      data-typing
      aria-label={label}
      placeholder={short ? 'Search' : label}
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

/** Where a key takes the cursor of a list, if it is one that moves it. */
export function stepFor(key: string, cursor: number, count: number): number | undefined {
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity }[key];
  return step && Math.max(Math.min(cursor + step, count - 1), 0);
}

/** A name such as `Armature|Walk_Left`, which may then wrap between its words. */
export const wrappable = (name: string): ReactNode =>
  name.split(/(?<=[_.|:/])(?=[^_.|:/])/).map((part, index) => (
    <Fragment key={index}>
      {index > 0 && <wbr />}
      {part}
    </Fragment>
  ));

/** A line of a form. `help` says what it is for. */
export function Field({ name, help, children }: { name: string; help?: string; children: ReactNode }) {
  return (
    <div className="field" title={help}>
      <span>{wrappable(name)}</span>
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
        <h2 id={id}>{wrappable(title)}</h2>
        {actions}
      </div>
      {children}
    </section>
  );
}
