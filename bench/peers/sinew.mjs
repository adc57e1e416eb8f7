// sinew's npm package, through its JavaScript API. Like the other two, it ends with 4x4 matrices in JavaScript's memory.
import { FRAME_TIME, phase, serve, sway } from "../protocol.mjs";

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
async function crowd(request, graph, step = (animators) => sinew.updateCrowd(animators, FRAME_TIME)) {
  const model = await sinew.loadModel(request.model);
  const leader = new sinew.Animator(model, { graph: graph(request) });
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

/** A whole update with springs. The matrices stay in the module, as they would until a palette is asked for. */
async function springs(/** @type {any} */ request) {
  const { Animator, loadModel, setSprings, updateCrowd } = await import(new URL("tools/index.js", built).href);
  const model = await loadModel(request.model);
  const [x, y, z] = model.nodes[request.node].rest.translation;
  const times = Array.from({ length: 61 }, (_, i) => i / 60);
  const values = times.flatMap((time) => [x + sway(time), y, z]);
  const clip = model.createClip({ name: "Sway", curves: [{ channel: "TRANSLATION", of: request.node, times, values }] });
  const leader = new Animator(model, { clips: [clip], graph: single({ clip: "Sway" }) });
  setSprings(leader, true);
  const animators = Array.from({ length: request.count }, () => leader.clone());
  animators.forEach((animator, i) => animator.update(phase(i)));
  return { frame: () => updateCrowd(animators, FRAME_TIME), units: request.count };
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
