// `sinew sample` for the conformance cases. It plays their takes through the package's public API and its core module,
// not through the C take player, so that the cases test the JavaScript too.
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Animator, loadModel } from 'sinew';

/** @type {Record<string, (command: any, layer: import('sinew').Layer, animator: Animator) => unknown>} */
const COMMANDS = {
  addLayer: (command, _, animator) => animator.addLayer(command.layer, command.weight, command.mask, command.blendType),
  assignAnimation: ({ state, clip, speed, loop }, layer) => layer.assignAnimation(state, clip, speed, loop),
  set: ({ parameter, value, singleFrame }, _, animator) =>
    singleFrame ? animator.setTrigger(parameter, true) : animator.setParameter(parameter, value),
  transition: ({ state, time, offset }, layer) => layer.transition(state, time, offset),
  play: ({ state }, layer) => layer.play(state),
  pause: (_, layer) => layer.pause(),
  setWeight: ({ weight }, layer) => (layer.weight = weight),
  blendToWeight: ({ weight, time }, layer) => layer.blendToWeight(weight, time),
  setMask: ({ mask }, layer) => (layer.mask = mask),
  setBlendType: ({ blendType }, layer) => (layer.blendType = blendType),
  setSpeed: ({ speed }, _, animator) => (animator.speed = speed),
  playAnim: ({ clip, playback, blendDuration, offset, playbackRate }, layer) =>
    layer.playAnim(clip, { playback, blendDuration, offset, playbackRate }),
  setCursor: ({ cursor }, layer) => (layer.cursor = cursor),
  setBlendWeights: ({ weights }, _, animator) => animator.setBlendWeights(weights),
};

/** @type {(take: any, folder: string) => Promise<Animator>} */
async function createAnimator(
  { model: path, graph, clips: files = [], events = {}, normalizeWeights, rootBone },
  folder,
) {
  const model = await loadModel(resolve(folder, path));
  const clips = new Map(model.clips.map((clip) => [clip.name, clip]));
  for (const file of files) {
    const library = await loadModel(resolve(folder, file), { skipMeshes: true });
    for (const clip of library.clips) clips.set(clip.name, clip);
  }
  for (const [name, list] of Object.entries(events))
    clips.set(name, (clips.get(name) ?? model.findClip(name)).withEvents(list));
  if (typeof graph === 'string') graph = readFileSync(resolve(folder, graph));
  return new Animator(model, { graph, clips: [...clips.values()], normalizeWeights, rootBone });
}

/** @type {(floats: Float32Array, start: number, count: number) => number[]} */
const slice = (floats, start, count) => [...floats.subarray(start, start + count)];

/** @type {(animator: Animator, withVertices: boolean) => object} */
function describe(animator, withVertices) {
  const { pose, model, events } = animator;
  const [local, world] = [animator.localPose(), pose.matrices()];
  const mesh = (/** @type {import('sinew').Part} */ { node, primitive, vertexCount }, /** @type {number} */ part) => {
    const { positions } = pose.deform(part);
    return { node, primitive, positions: Array.from({ length: vertexCount }, (_, i) => slice(positions, 3 * i, 3)) };
  };
  return {
    layers: animator.layers.map(({ name, activeState, weight }) => ({ name, state: activeState, weight })),
    events: events.filter((event) => event.type === 'CLIP'),
    finished: events.filter((event) => event.type === 'FINISHED'),
    nodes: model.nodes.map(({ targets }, node) => ({
      translation: slice(local, 10 * node, 3),
      rotation: slice(local, 10 * node + 3, 4),
      scale: slice(local, 10 * node + 7, 3),
      world: slice(world, 16 * node, 16),
      weights: targets.length ? [...pose.weights(node)] : undefined,
    })),
    meshes: withVertices ? model.parts.map(mesh) : undefined,
  };
}

/** The lines of the wanted frames. @type {(path: string, wanted: number[], withVertices: boolean) => Promise<string>} */
export async function sample(path, wanted, withVertices) {
  const take = JSON.parse(readFileSync(path, 'utf8'));
  const { fps = 60, duration, script = [] } = take;
  const animator = await createAnimator(take, dirname(path));
  let lines = '';
  const commands = /** @type {any[]} */ (script).map((command) => ({ at: 0, ...command })).sort((a, b) => a.at - b.at);
  for (let frame = 0; frame <= Math.round(duration * fps); frame++) {
    while (commands.length && commands[0].at <= Math.max(0, frame - 1) / fps + 1e-6) {
      const command = commands.shift();
      const named = command.layer !== undefined && command.do !== 'addLayer';
      if (!Object.hasOwn(COMMANDS, command.do)) throw new Error(`"${command.do}" needs the full take player`);
      COMMANDS[command.do](command, named ? animator.findLayer(command.layer) : animator.baseLayer, animator);
    }
    animator.update(frame ? 1 / fps : 0);
    if (wanted.includes(frame))
      lines += `${JSON.stringify({ frame, time: frame / fps, ...describe(animator, withVertices) })}\n`;
  }
  return lines;
}
