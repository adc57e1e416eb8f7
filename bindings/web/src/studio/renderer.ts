import { SinewError, type WarningOptions } from '../error.js';
import * as t from '../generated/types.js';
import { Handle } from '../handle.js';
import type { Model } from '../model.js';
import { Pose } from '../pose.js';
import { fullTransform, type Box, type Transform, type Vec3 } from '../types.js';
import * as check from '../wasm/check.js';
import type { StudioRuntime } from './runtime.js';

/** A camera that circles a point. */
export interface Orbit {
  target: Vec3;
  distance: number;
  /** About +Y; at 0 the camera is on +Z, where a glTF model faces. */
  yaw: number;
  /** Above the horizon. */
  pitch: number;
  /** From bottom to top. */
  fieldOfView: number;
}

export interface Character {
  pose: Pose;
  /** In the world. */
  placement?: Transform;
  /** The indices of the model's parts that it is drawn without. */
  hiddenParts?: readonly number[];
}

/** Everything in one picture. */
export interface Scene {
  orbit: Orbit;
  /** Those of one model are drawn together. */
  characters: readonly Character[];
  /** sRGB and alpha, each 0 to 1. */
  background?: ArrayLike<number>;
  /** A grid at the bottom of `bounds`, with shadows. */
  floor?: boolean;
  /** Where the action is. By default it moves with the poses. */
  bounds?: Box;
  /** Draw the joints over the picture. By default, only those of a model that has no mesh. */
  skeleton?: boolean;
}

/** The characters of one model. */
interface Group {
  instances: t.sinew_gl_instance_in[];
  hiddenParts: (boolean[] | null)[];
}

/** Each model on the GPU, by the address of the C model, which the upload keeps alive. */
type Uploads = Map<number, number>;

function destroyer({ c, contexts }: StudioRuntime, context: number, renderer: number, uploads: Uploads): () => void {
  return () => {
    contexts.makeContextCurrent(context);
    for (const uploaded of uploads.values()) c.sinew_gl_model_destroy(uploaded);
    c.sinew_gl_destroy(renderer);
    contexts.deleteContext(context);
  };
}

/** The C renderer draws wherever the context points, and keeps the rest of its state itself. */
function onCanvas(gl: WebGL2RenderingContext, draw: () => void): void {
  const framebuffer = gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING) as WebGLFramebuffer | null;
  const [x, y, width, height] = (gl.getParameter(gl.VIEWPORT) as Int32Array | null) ?? [];
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
  gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
  try {
    draw();
  } finally {
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
    gl.viewport(x, y, width, height);
  }
}

/** Draws posed models, morphing and skinning them in the vertex shader. It leaves the context's state as it was. */
export class Renderer extends Handle {
  /** @internal */
  static override readonly name = 'Renderer';
  private constructor(
    private readonly studio: StudioRuntime,
    private readonly gl: WebGL2RenderingContext,
    private readonly context: number,
    private readonly options: WarningOptions,
    private readonly uploads: Uploads = new Map(),
    address = studio.c.sinew_gl_create({ reporter: studio.reporter }),
  ) {
    super(studio, address, destroyer(studio, context, address, uploads));
  }

  /** @internal */
  static create(studio: StudioRuntime, canvas: HTMLCanvasElement | OffscreenCanvas, options: WarningOptions): Renderer {
    const gl = canvas.getContext('webgl2', { antialias: true }) as WebGL2RenderingContext | null;
    if (!gl) throw new SinewError('GRAPHICS', 'this browser gave no WebGL 2 context');
    const context = studio.contexts.registerContext(gl, { majorVersion: 2, enableExtensionsByDefault: true });
    studio.contexts.makeContextCurrent(context);
    return studio.collect(check.keys(options, ['onWarning']), () => new Renderer(studio, gl, context, options));
  }

  /** Clears the canvas and draws. A model is uploaded when first drawn, and stays until `release`. */
  draw(scene: Scene): void {
    const { studio, gl } = this;
    const { c } = studio;
    check.keys(scene, ['orbit', 'characters', 'background', 'floor', 'bounds', 'skeleton'], 'scene');
    const { orbit, characters, skeleton, ...settings } = scene;
    const renderer = this.#current();
    studio.collect(this.options, () => {
      const batches = [...this.#group(characters)].map(([model, group]) => {
        const bones = skeleton ?? !c.sinew_model_part_count(model);
        return { model: this.#upload(model), ...group, instanceCount: group.instances.length, skeleton: bones };
      });
      const camera = c.sinew_gl_orbit_camera(check.object(orbit, 'orbit'), this.#aspect);
      onCanvas(gl, () =>
        c.sinew_gl_draw(renderer, { ...settings, camera, batches, batchCount: batches.length, clear: true }),
      );
    });
  }

  /** The orbit from the same direction in which a box fills the canvas. */
  frame(orbit: Orbit, box: Box): Orbit {
    const { c, heap } = this.studio;
    return heap.scope(() => {
      const framed = heap.copy(t.sinew_gl_orbit, check.object(orbit, 'orbit'), 'orbit');
      c.sinew_gl_orbit_frame(framed, check.object(box, 'box'), this.#aspect);
      return heap.read(t.sinew_gl_orbit, framed) as Orbit;
    });
  }

  /** Frees a model's copy on the GPU. Call it before disposing of the model. */
  release(model: Model): void {
    this.#current();
    this.studio.c.sinew_gl_model_destroy(this.uploads.get(model.address) ?? 0);
    this.uploads.delete(model.address);
  }

  get #aspect(): number {
    return this.gl.drawingBufferWidth / this.gl.drawingBufferHeight;
  }

  #current(): number {
    const renderer = this.address;
    this.studio.contexts.makeContextCurrent(this.context);
    return renderer;
  }

  #group(characters: readonly Character[]): Map<number, Group> {
    const groups = new Map<number, Group>();
    for (const character of check.list(characters, 'characters')) {
      const {
        pose,
        placement = {},
        hiddenParts = [],
      } = check.keys(character, ['pose', 'placement', 'hiddenParts'], 'a character');
      const { model } = check.instance(pose, Pose, 'pose');
      if (model.runtime !== this.runtime) check.refuse('pose', "of a model from 'sinew/studio'", pose);
      if (!groups.has(model.kept)) groups.set(model.kept, { instances: [], hiddenParts: [] });
      const group = groups.get(model.kept)!;
      group.instances.push({ pose: pose.address, placement: fullTransform(placement, 'placement') });
      group.hiddenParts.push(check.list(hiddenParts, 'hiddenParts').length ? this.#flags(model, hiddenParts) : null);
    }
    return groups;
  }

  #flags(model: Model, parts: readonly number[]): boolean[] {
    const flags = Array<boolean>(this.studio.c.sinew_model_part_count(model.kept)).fill(false);
    for (const part of parts) flags[check.index(part, flags.length, 'part')] = true;
    return flags;
  }

  #upload(model: number): number {
    if (!this.uploads.has(model)) this.uploads.set(model, this.studio.c.sinew_gl_model_create(this.address, model));
    return this.uploads.get(model)!;
  }
}
