import assert from 'node:assert/strict';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createModel, SinewError } from 'sinew';

export const PACKAGE = fileURLToPath(new URL('..', import.meta.url));
export const ROOT = join(PACKAGE, '../..');
export const SHARED = process.env.SINEW_SHARED_DIR ?? join(ROOT, '../shared');
/** The options of a test that needs the public models or the conformance cases. */
export const WITH_SHARED = { skip: !existsSync(join(SHARED, 'conformance')) && 'the public test files are not there' };

export const example = (/** @type {string} */ name) => join(ROOT, 'examples', name);

/** A folder that lasts as long as a test. @type {(t: import('node:test').TestContext) => string} */
export function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), 'sinew-'));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** @type {(actual: ArrayLike<number> | number, expected: ArrayLike<number> | number, tolerance?: number) => void} */
export function near(actual, expected, tolerance = 1e-4) {
  const [got, want] = [actual, expected].map((value) => (typeof value === 'number' ? [value] : Array.from(value)));
  assert.equal(got.length, want.length);
  const wrong = got.findIndex((value, i) => !(Math.abs(value - want[i]) <= tolerance));
  assert.ok(wrong < 0, `at ${wrong}: got ${got.slice(wrong, wrong + 16)}, expected ${want.slice(wrong, wrong + 16)}`);
}

/** For assert.throws and assert.rejects. @type {(status: string, message: RegExp) => (error: unknown) => true} */
export const failure = (status, message) => (error) => {
  assert.ok(error instanceof SinewError, String(error));
  assert.match(error.message, message);
  assert.equal(error.status, status);
  return true;
};

/** A limb of two unit bones along +Y, with a face. Its clips last a second, and move by whole units. */
export async function limb(create = createModel) {
  const up = { translation: [0, 1, 0] };
  const model = await create({
    nodes: [
      { name: 'Root' },
      { name: 'Elbow', parent: 0, rest: up },
      { name: 'Hand', parent: 1, rest: up },
      { name: 'Face', parent: 0, targets: ['blink', 'smile'] },
    ],
    properties: [{ name: 'glow', rest: [0, 1] }],
  });
  /** @type {(channel: import('sinew').Curve['channel'], of: string, values: number[]) => import('sinew').Curve} */
  const curve = (channel, of, values) => ({ channel, of, times: [0, 1], values });
  const clips = [
    model.createClip({
      name: 'slide',
      curves: [curve('TRANSLATION', 'Root', [0, 0, 0, 4, 0, 0])],
      events: [{ time: 0.5, name: 'step', string: 'é', foot: { side: 'left' } }],
    }),
    model.createClip({
      name: 'stretch',
      curves: [curve('TRANSLATION', 'Root', [0, 0, 8, 0, 0, 8]), curve('TRANSLATION', 'Hand', [0, 1, 0, 0, 3, 0])],
    }),
    model.createClip({
      name: 'grin',
      curves: [curve('WEIGHTS', 'Face', [0, 0, 0.5, 1]), curve('PROPERTY', 'glow', [0, 1, 2, 3])],
    }),
  ];
  return { model, clips };
}

/** The fox, in its first state of a graph that has a little of everything. @param {typeof import('sinew')} entry */
export async function fighter({ Animator, loadModel }) {
  const graph = readFileSync(join(ROOT, 'tests/support/fighter.graph.json'));
  const animator = new Animator(await loadModel(example('character.glb')), { graph });
  animator.update(0);
  return animator;
}

/** @type {(pose: import('sinew').Pose, node: import('sinew').Key) => Float32Array} */
export const position = (pose, node) => pose.matrix(node).subarray(12, 15);

/** A .gltf whose one node moves to x = 2, and the buffer that it names. @param {string} uri */
export function splitModel(uri, name = 'Mover') {
  const gltf = {
    asset: { version: '2.0' },
    nodes: [{ name }],
    buffers: [{ uri, byteLength: 32 }],
    bufferViews: [{ buffer: 0, byteLength: 32 }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 2, type: 'SCALAR', min: [0], max: [1] },
      { bufferView: 0, byteOffset: 8, componentType: 5126, count: 2, type: 'VEC3' },
    ],
    animations: [
      {
        name,
        samplers: [{ input: 0, output: 1 }],
        channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }],
      },
    ],
  };
  return {
    gltf: Buffer.from(JSON.stringify(gltf)),
    bin: Buffer.from(new Float32Array([0, 1, 0, 0, 0, 2, 0, 0]).buffer),
  };
}
