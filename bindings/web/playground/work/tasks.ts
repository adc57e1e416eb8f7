// Slow work: one job at a time, with a sign that it runs and a notice if it fails.
import { SinewError } from 'sinew/studio';
import { describe } from '../document/places.js';
import { setEditor } from './store.js';

let queue = Promise.resolve();

export function reasons(error: unknown): string[] {
  const errors = error instanceof SinewError ? error.problems.filter(({ severity }) => severity === 'ERROR') : [];
  return errors.length ? errors.map(describe) : [error instanceof Error ? error.message : `${error}`];
}

export function fail(headline: string, error: unknown): void {
  setEditor({ notice: { headline, lines: reasons(error), isError: true } });
}

export function run(busy: string, failure: string, job: () => Promise<void>): Promise<void> {
  return (queue = queue.then(async () => {
    setEditor({ busy });
    // The job may hold the thread, so the sign is drawn first.
    await new Promise((resolve) => setTimeout(resolve, 20));
    await job().catch((error: unknown) => fail(failure, error));
    setEditor({ busy: undefined });
  }));
}
