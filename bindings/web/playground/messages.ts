// Errors and warnings, on the page.
import { SinewError, type Problem } from 'sinew/studio';
import { byId, element } from './dom.js';

const MAX_LINES = 50;

function describe({ file, line, column, message }: Problem): string {
  const place = [file, line, column].filter(Boolean).join(':');
  return place ? `${place}: ${message}` : message;
}

function show(headline: string, lines: string[], isError: boolean): void {
  const more = lines.length > MAX_LINES ? [`and ${lines.length - MAX_LINES} more`] : [];
  byId('messages').hidden = !lines.length;
  byId('messages').classList.toggle('error', isError);
  byId('headline').textContent = headline;
  byId('problems').replaceChildren(...[...lines.slice(0, MAX_LINES), ...more].map((line) => element('li', {}, line)));
}

export function showError(headline: string, error: unknown): void {
  const errors = error instanceof SinewError ? error.problems.filter(({ severity }) => severity === 'ERROR') : [];
  show(headline, errors.length ? errors.map(describe) : [error instanceof Error ? error.message : `${error}`], true);
}

/** With none, it clears what is shown. */
export function showWarnings(warnings: Problem[]): void {
  show('Loaded, with warnings', warnings.map(describe), false);
}
