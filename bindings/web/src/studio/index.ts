// The entry point 'sinew/studio': all of 'sinew/tools' in a larger module, with the renderer and the take player.
// Experimental: what it adds may change in any release.
import type { WarningOptions } from '../error.js';
import { createIn, loadInto, type LoadOptions, type ModelData } from '../load.js';
import type { Model } from '../model.js';
import type { Source } from '../source.js';
import { starter } from '../wasm/runtime.js';
import glue from '../generated/studio.glue.js';
import { Renderer } from './renderer.js';
import { StudioRuntime } from './runtime.js';
import { openTake, type Take, type TakeOptions } from './take.js';

export * from '../tools/api.js';
export type { Landmarks } from './landmarks.js';
export type { Character, Orbit, Renderer, Scene } from './renderer.js';
export type { Take, TakeOptions } from './take.js';

const start = starter(glue, new URL('../wasm/studio.wasm', import.meta.url), (wasm) => new StudioRuntime(wasm));

/** As in 'sinew', for `sinew/studio.wasm`. */
export async function init(wasm?: Source): Promise<string> {
  return (await start(wasm)).c.sinew_version();
}

/** As in 'sinew', with the textures. */
export async function loadModel(source: Source, options: LoadOptions = {}): Promise<Model> {
  return loadInto(start, source, options, false);
}

/** As in 'sinew'. */
export async function createModel(data: ModelData): Promise<Model> {
  return createIn(await start(), data);
}

/** Opens a take, or a bare model that loops a clip, and plays its frame 0. */
export async function loadTake(source: Source, options: TakeOptions = {}): Promise<Take> {
  return openTake(await start(), source, options);
}

/** A renderer that draws on a canvas with WebGL 2. */
export async function createRenderer(
  canvas: HTMLCanvasElement | OffscreenCanvas,
  options: WarningOptions = {},
): Promise<Renderer> {
  return Renderer.create(await start(), canvas, options);
}
