// C asks for files one by one and waits for each, which a browser cannot do. So a load is tried with the files at hand,
// and again once those that it asked for have arrived. The library thereby stays the one judge of which URIs to follow.
import type { WarningOptions } from '../error.js';
import type { sinew_file_reader_in } from '../generated/types.js';
import type { Handle } from '../handle.js';
import type { Runtime } from './runtime.js';

export async function loadWithFiles<T extends Handle>(
  runtime: Runtime,
  fetchFile: (path: string, namer?: string) => Promise<Uint8Array>,
  options: WarningOptions,
  attempt: (reader: sinew_file_reader_in) => T,
): Promise<T> {
  const arrived = new Map<string, PromiseSettledResult<Uint8Array>>();
  const wanted = new Map<string, () => Promise<Uint8Array>>();
  const read = (path: string, namer?: string): Uint8Array => {
    // Whether a file may be read depends on who names it.
    const key = JSON.stringify([path, namer]);
    const file = arrived.get(key);
    if (file?.status === 'fulfilled') return file.value;
    if (!file) wanted.set(key, () => fetchFile(path, namer));
    throw file?.reason ?? new Error('it has not arrived');
  };
  for (;;) {
    try {
      return runtime.collect(options, () => {
        const loaded = runtime.reading(read, attempt);
        if (!wanted.size) return loaded;
        loaded.dispose();
        throw new Error('it was loaded without some of its files');
      });
    } catch (error) {
      if (!wanted.size) throw error;
    }
    const files = await Promise.allSettled([...wanted.values()].map((start) => start()));
    [...wanted.keys()].forEach((key, i) => arrived.set(key, files[i]));
    wanted.clear();
  }
}
