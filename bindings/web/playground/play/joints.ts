// The joints over the picture: orange in the chosen layer's mask, filled while it drives them, and there to be clicked.
import type { Animator, Character, Orbit } from 'sinew/studio';

/** In CSS pixels. */
const REACH = 22;
const DRIVEN = '255, 154, 82';
const IDLE = '150, 160, 185';
const HOLLOW = '#14161d';

export class Joints {
  readonly #context: CanvasRenderingContext2D;
  /** Each node's x and y on the canvas, or NaN if it is behind the camera. */
  #points: [number, number][] = [];
  #shown = false;

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.#context = canvas.getContext('2d')!;
  }

  /** Follows the camera of the renderer's orbit. */
  project({ pose, placement }: Character, { target, distance, yaw, pitch, fieldOfView }: Orbit): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const matrices = pose.matrices();
    const [shift, turn] = [placement?.translation ?? [0, 0, 0], placement?.rotation ?? [0, 0, 0, 1]];
    const turned = (x: number, z: number, angle: number) => [
      x * Math.cos(angle) + z * Math.sin(angle),
      z * Math.cos(angle) - x * Math.sin(angle),
    ];
    this.#points = pose.model.nodes.map((_, node) => {
      const [x, z] = turned(matrices[16 * node + 12], matrices[16 * node + 14], 2 * Math.atan2(turn[1], turn[3]));
      const [right, toward] = turned(x + shift[0] - target[0], z + shift[2] - target[2], -yaw);
      const [up, near] = turned(matrices[16 * node + 13] + shift[1] - target[1], toward, -pitch);
      const scale = near < distance ? height / 2 / Math.tan(fieldOfView / 2) / (distance - near) : NaN;
      return [width / 2 + right * scale, height / 2 - up * scale];
    });
  }

  /** The node nearest to a point, if any is near. Of several in one place, it is the next after `chosen`. */
  pick(x: number, y: number, chosen: number | undefined): number | undefined {
    const distances = this.#points.map((point) => Math.hypot(point[0] - x, point[1] - y));
    const least = distances.reduce((a, b) => (b < a ? b : a), REACH);
    const nearest = [...distances.keys()].filter((node) => least < REACH && distances[node] < least + 1);
    return nearest[(nearest.indexOf(chosen ?? -1) + 1) % nearest.length];
  }

  clear(): void {
    if (this.#shown) this.#context.reset();
    this.#shown = false;
  }

  draw({ model, layers }: Animator, layerName: string, mask: number[], chosen: number | undefined): void {
    const { canvas } = this;
    const context = this.#context;
    const scale = Math.min(devicePixelRatio, 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * scale));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.reset();
    context.scale(scale, scale);
    this.#shown = true;
    const layer = layers.find(({ name }) => name === layerName);
    const radius = model.nodes.length > 200 ? 2 : 3.5;
    this.#points.forEach(([x, y], node) => {
      const influence = layer?.influence(node) ?? 0;
      const { parent } = model.nodes[node];
      const weight = influence || mask[node];
      const colour = weight ? `rgba(${DRIVEN}, ${0.5 + 0.5 * weight})` : `rgba(${IDLE}, 0.6)`;
      context.strokeStyle = colour;
      context.fillStyle = weight && !influence ? HOLLOW : colour;
      context.lineWidth = influence ? 2 : 1;
      context.beginPath();
      context.moveTo(x, y);
      // A line to a root would only point at the origin.
      if (parent >= 0 && model.nodes[parent].parent >= 0) context.lineTo(...this.#points[parent]);
      context.stroke();
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fill();
      if (weight && !influence) context.stroke();
    });
    if (chosen === undefined || !this.#points[chosen]) return;
    Object.assign(context, { strokeStyle: 'white', lineWidth: 2 });
    context.beginPath();
    context.arc(...this.#points[chosen], 9, 0, 2 * Math.PI);
    context.stroke();
  }
}
