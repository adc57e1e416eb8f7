// C asks for files one by one and waits for each, which a browser cannot do. So a load is tried with the files at hand,
// and again once those that it asked for have arrived. The library thereby stays the one judge of which URIs to follow.
// An FBX or BVH file goes round once more, to come back from 'sinew/tools' as a GLB (see handover.c).
// So does a file with Draco or meshopt data, to come back without (see compressed/index.ts).
import { SinewError, type WarningOptions } from '../error.js';
import type { sinew_file_reader_in } from '../generated/types.js';
import type { Handle } from '../handle.js';
import type { LoadOptions } from '../load.js';
import type { Conversion, Host, Runtime } from './runtime.js';

/** Gets a file. `namer` is the model that names it, if one does. */
export type FetchFile = (path: string, namer?: string) => Promise<Uint8Array>;

/** A model's file that C is given as bytes, not by a reader. */
export interface InMemory {
  bytes: Uint8Array;
  settings: Pick<LoadOptions, 'name' | 'skipMeshes' | 'allowOutside' | 'limits'>;
}

/** Work that C has asked for, by its request. */
class Errands<T> {
  readonly done = new Map<string, PromiseSettledResult<T>>();
  readonly wanted = new Map<string, () => Promise<T>>();

  /** The result if there is one yet. It throws the reason for a failure. */
  result(request: unknown): T | undefined {
    const result = this.done.get(JSON.stringify(request));
    if (result?.status === 'rejected') throw result.reason;
    return result?.value;
  }

  want(request: unknown, start: () => Promise<T>): undefined {
    this.wanted.set(JSON.stringify(request), start);
  }

  async run(): Promise<void> {
    const results = await Promise.allSettled([...this.wanted.values()].map((start) => start()));
    [...this.wanted.keys()].forEach((key, i) => this.done.set(key, results[i]));
    this.wanted.clear();
  }
}

const cannotFetch = (what: string) => (error: Error) => {
  throw new SinewError('FILE', `cannot fetch ${what}: ${error.message}`);
};

/** Fetches the module that reads what this one cannot. */
export function fetchTools(): Promise<typeof import('../tools/index.js')> {
  return import('../tools/index.js').catch(cannotFetch("'sinew/tools', which reads FBX, BVH and cooked files"));
}

async function convert(...request: Parameters<typeof import('../tools/index.js').convert>): Promise<Conversion> {
  return (await fetchTools()).convert(...request);
}

export async function loadWithFiles<T extends Handle | Uint8Array>(
  runtime: Runtime,
  fetchFile: FetchFile,
  options: WarningOptions & { allowOutside?: boolean },
  attempt: (reader: sinew_file_reader_in) => T,
  model?: InMemory,
): Promise<T> {
  const files = new Errands<Uint8Array>();
  const conversions = new Errands<Conversion>();
  const waiting = () => files.wanted.size + conversions.wanted.size > 0;
  const host: Host = {
    read(path, namer) {
      // Whether a file may be read depends on who names it.
      const file = files.result([path, namer]) ?? files.want([path, namer], () => fetchFile(path, namer));
      if (!file) throw new Error('it has not arrived');
      return file;
    },
    convert(bytes, settings) {
      // The bytes are C's, and gone after the call.
      const start = (copy: Uint8Array) => () => convert(copy, settings, (path) => fetchFile(path, settings.name ?? ''));
      return conversions.result(settings) ?? conversions.want(settings, start(bytes.slice()));
    },
  };
  for (;;) {
    try {
      return runtime.collect(options, () => {
        const loaded = runtime.reading(host, attempt);
        if (!waiting()) return loaded;
        if ('dispose' in loaded) loaded.dispose();
        throw new Error('it was loaded without some of its files');
      });
    } catch (error) {
      if (!waiting()) {
        if (!(error instanceof SinewError && /made without (Draco|meshopt)/.test(error.message))) throw error;
        const { expandFiles } = await import('../compressed/index.js').catch(
          cannotFetch('the code for compressed files'),
        );
        await expandFiles(error, runtime, fetchFile, files.done, options.allowOutside, model);
      }
    }
    await Promise.all([files.run(), conversions.run()]);
    for (const result of conversions.done.values()) if (result.status === 'rejected') throw result.reason;
  }
}
