// sinew's npm package, through its JavaScript API. Like the other two, it ends with 4x4 matrices in JavaScript's memory.
import { FRAME_TIME, phase, serve } from "../protocol.mjs";

const NAME = "sinew, WebAssembly";
const built = new URL("../../bindings/web/dist/index.js", import.meta.url);
const sinew = await import(built.href).catch(() => {
  console.error("bench: the npm package is left out: bindings/web/build makes it");
  return serve(NAME, {});
});

const single = (/** @type {any} */ request) => ({ layers: [{ name: "Base", states: [{ name: request.clip }] }] });

function layered(/** @type {any} */ request) {
  const children = [request.blended, request.clip].map((name, point) => ({ name, point }));
  return {
    layers: [
      { name: "Base", states: [{ name: "Move", blendTree: { type: "1D", parameter: "speed", children } }] },
      { name: "Upper", weight: 0.8, mask: { [request.mask]: { children: true } }, states: [{ name: request.masked }] },
      { name: "Hit", weight: 0.5, blendType: "ADDITIVE", states: [{ name: request.additive }] },
    ],
    parameters: { speed: { name: "speed", type: "FLOAT", value: 0.5 } },
  };
}

/** @param {any} request @param {(request: any) => any} graph @param {(animators: any[]) => void} step */
async function crowd(request, graph, step = (animators) => sinew.updateCrowd(animators, FRAME_TIME), entry = sinew) {
  const model = await entry.loadModel(request.model);
  const leader = new entry.Animator(model, { graph: graph(request) });
  const animators = Array.from({ length: request.count }, () => leader.clone());
  animators.forEach((animator, i) => animator.update(phase(i)));
  const matrices = animators.map(({ pose }) => pose.matrices());
  const frame = () => {
    step(animators);
    animators.forEach(({ pose }, i) => pose.matrices(matrices[i]));
  };
  const destroy = () => [...animators, leader, model].forEach((each) => each.dispose());
  return { frame, destroy, units: request.count };
}

async function springs(/** @type {any} */ request) {
  const tools = await import(new URL("tools/index.js", built).href);
  const graph = () => ({ ...single(request), springs: !!request.springs });
  return crowd(request, graph, (animators) => tools.updateCrowd(animators, FRAME_TIME), tools);
}

await serve(NAME, {
  springs,
  play: (request) => crowd(request, single),
  layered: (request) => crowd(request, layered),
  seek: (request) =>
    crowd(request, single, (animators) => {
      for (const animator of animators) animator.baseLayer.cursor = Math.random();
      sinew.updateCrowd(animators, 0);
    }),
  load: async (request) => ({ frame: async () => (await crowd(request, single)).destroy(), units: 1 }),
});
