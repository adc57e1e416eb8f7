// The picture: its size, its camera, and the pointer and keys that move it.
import { facesBack, type Animator, type Character, type Orbit, type Renderer } from 'sinew/studio';
import type { Take, Vec3 } from 'sinew/studio';
import { unfold } from '../document/forms.js';
import type { Skeleton } from '../document/masks.js';
import { editor, setEditor } from '../work/store.js';
import { Framing } from './framing.js';
import { Joints } from './joints.js';
import { live } from './live.js';

const BACKGROUND = [0.135, 0.15, 0.195, 1];
const START: Orbit = { target: [0, 0, 0], distance: 1, yaw: 0.75, pitch: 0.22, fieldOfView: 0.55 };
const MARGIN = 1.22;
/** In heights of the model: the camera aims a little high, to leave room for the buttons. */
const HEADROOM = 0.03;
/** In CSS pixels: a press that moves less is a click. */
const CLICK_SLOP = 6;
const TURNS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const ZOOMS: Record<string, number> = { '+': 0.9, '=': 0.9, '-': 1 / 0.9 };

const clamp = (value: number, min: number, max: number) => Math.min(Math.max(value, min), max);

export class View {
  readonly #canvas: HTMLCanvasElement;
  readonly #renderer: Renderer;
  readonly #pointers = new Map<number, PointerEvent>();
  readonly #joints: Joints;
  #framing: Framing | undefined;
  #weighed: { skeleton: Skeleton; mask: unknown; weights: number[] } | undefined;
  #orbit = { ...START };
  #zoom = 1;
  #travel = 0;

  constructor(canvas: HTMLCanvasElement, overlay: HTMLCanvasElement, renderer: Renderer) {
    this.#joints = new Joints(overlay);
    this.#canvas = canvas;
    this.#renderer = renderer;
    canvas.addEventListener('pointerdown', (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#travel = this.#pointers.size ? Infinity : 0;
      this.#pointers.set(event.pointerId, event);
    });
    canvas.addEventListener('pointermove', (event) => this.#drag(event));
    canvas.addEventListener('lostpointercapture', (event) => this.#pointers.delete(event.pointerId));
    canvas.addEventListener('click', (event) => this.#travel < CLICK_SLOP && this.#pick(event));
    canvas.addEventListener('wheel', (event) => this.#magnify(Math.exp(event.deltaY / 800)), { passive: true });
    canvas.addEventListener('keydown', (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key in TURNS) this.#turn(...TURNS[event.key], 0.12);
      else if (event.key in ZOOMS) this.#magnify(ZOOMS[event.key]);
      else return;
      event.preventDefault();
    });
  }

  /** Fits the picture to a character, and for a new one goes round to its front. */
  frame(animator: Animator, isNew: boolean): void {
    this.#framing = new Framing(animator);
    if (isNew) [this.#orbit, this.#zoom] = [{ ...START, yaw: START.yaw + (facesBack(animator) ? Math.PI : 0) }, 1];
  }

  /** Call it before disposing of a take that has been drawn. */
  release(take: Take): void {
    for (const model of take.models) this.#renderer.release(model);
  }

  draw(animator: Animator, characters: Character[]): void {
    const canvas = this.#canvas;
    const scale = Math.min(devicePixelRatio, 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.max(1, Math.round(side * scale)),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    if (!this.#framing) return;
    const box = this.#framing.follow(animator.pose);
    // The camera goes along with root motion.
    const moved = (point: Vec3) => point.map((v, i) => v + (characters[0]?.placement?.translation?.[i] ?? 0)) as Vec3;
    const bounds = { min: moved(box.min), max: moved(box.max) };
    const { target, distance } = this.#renderer.frame(START, bounds);
    target[1] += HEADROOM * (bounds.max[1] - bounds.min[1]);
    const orbit = { ...this.#orbit, target, distance: distance * MARGIN * this.#zoom };
    this.#renderer.draw({ orbit, characters, bounds, background: BACKGROUND, floor: true });
    const { project, tab, layer, node } = editor();
    if (tab !== 'Mask' && !live().showJoints) return this.#joints.clear();
    this.#joints.project(characters[0], orbit);
    const { name, mask } = unfold(project!.graph).layers[layer];
    const { skeleton } = live().stage!;
    if (this.#weighed?.skeleton !== skeleton || this.#weighed.mask !== mask)
      this.#weighed = { skeleton, mask, weights: skeleton.weigh(mask).nodes };
    this.#joints.draw(animator, name, this.#weighed.weights, node);
  }

  #pick({ offsetX, offsetY }: MouseEvent): void {
    if (editor().project?.sealed) return;
    if (editor().tab !== 'Mask' && !live().showJoints) return;
    const node = this.#joints.pick(offsetX, offsetY, editor().node);
    if (node !== undefined) setEditor({ tab: 'Mask', node });
  }

  #drag(event: PointerEvent): void {
    const last = this.#pointers.get(event.pointerId);
    if (!last) return;
    const other = [...this.#pointers.values()].find((pointer) => pointer !== last);
    const apart = (a: PointerEvent, b: PointerEvent) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    this.#pointers.set(event.pointerId, event);
    this.#travel += apart(event, last);
    if (other) this.#magnify((apart(last, other) + 1) / (apart(event, other) + 1));
    else this.#turn(event.clientX - last.clientX, event.clientY - last.clientY, 0.008);
  }

  #turn(right: number, down: number, radians: number): void {
    this.#orbit.yaw -= right * radians;
    this.#orbit.pitch = clamp(this.#orbit.pitch + down * radians, -0.2, 1.45);
  }

  #magnify(factor: number): void {
    this.#zoom = clamp(this.#zoom * factor, 0.15, 6);
  }
}
