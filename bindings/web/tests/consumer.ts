// Only type-checked: against the packed tarball, as a user's code would be.
import { Animator, loadModel, SinewError, type Mask, type Status } from 'sinew';
import * as full from 'sinew/full';
import { createRenderer, loadTake, type Orbit } from 'sinew/studio';
import * as tools from 'sinew/tools';

export async function play(canvas: HTMLCanvasElement, orbit: Orbit): Promise<Status | string[]> {
  try {
    using model = await loadModel(new URL('hero.glb', location.href), { limits: { nodes: 100 } });
    using animator = new Animator(model);
    const layer = animator.addLayer('Arms', 1, { Spine: { children: true } }, 'ADDITIVE');
    const mask: Mask | null = layer.mask;
    layer.mask = mask ?? { Face: { targets: ['blink', 2] } };
    const normals: Float32Array = animator.pose.deform(0, { normals: new Float32Array(9) }).normals;
    // @ts-expect-error: not a blend type
    layer.blendType = 'MULTIPLY';
    // @ts-expect-error: results go into typed arrays
    animator.pose.matrices([...normals]);
    // @ts-expect-error: internals are hidden
    void animator.address;
    (await createRenderer(canvas)).draw({ orbit, characters: (await loadTake('hero.take.json')).characters });
    return animator.events.flatMap((event) => (event.type === 'CLIP' ? event.name : []));
  } catch (error) {
    if (error instanceof SinewError) return error.status;
    throw error;
  }
}

export async function fight(model: full.Model, target: full.Place): Promise<string[]> {
  using animator = new full.Animator(model, { graph: await full.loadGraph(model, 'hero.graph.json') });
  using recording = new full.Recording(animator, { model: 'hero.glb', graph: 'hero.graph.json' });
  animator.setClipSet('bow', 0.2, { easing: 'IN_OUT' });
  animator.setWarp('ledge', target);
  // @ts-expect-error: not an easing
  animator.baseLayer.blendToWeight(1, 1, 'BOUNCE');
  return [recording.take(), ...animator.events.flatMap((event) => (event.type === 'ENDED' ? event.name : []))];
}

export async function convert(source: URL): Promise<Uint8Array> {
  using model = await tools.loadModel(source, { scale: 0.01, clipName: 'Walk' });
  using clip = tools.dropCurves(tools.trimClip(model.clips[0], 0.5), { kinds: ['SCALE'] });
  const firstTimes: Float32Array = tools.clipCurves(clip)[0].times;
  // @ts-expect-error: not a kind of curve
  tools.keepCurves(clip, { kinds: ['MORPHS'] });
  return tools.writeModel(model, { clips: [tools.resampleClip(clip, firstTimes.length)] });
}
