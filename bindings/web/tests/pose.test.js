import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Animator, Attachment, loadModel } from 'sinew';
import { Matrix4, Vector3 } from 'three';
import { example, near, position } from './support.js';

const model = await loadModel(example('character.glb'));
const animator = new Animator(model);
const { pose } = animator;
animator.baseLayer.playAnim('Run');
animator.overrideTarget('smile', 0.75);
animator.update(0.2);

test('local transforms compose to the matrices', () => {
  const local = animator.localPose();
  const matrices = pose.matrices();
  model.nodes.forEach(({ parent }, node) => {
    const [x, y, z, w] = local.subarray(10 * node + 3);
    const rotation = /** @type {any} */ ({ _x: x, _y: y, _z: z, _w: w });
    const [translation, scale] = [0, 7].map((at) => new Vector3().fromArray(local, 10 * node + at));
    const matrix = new Matrix4().compose(translation, rotation, scale);
    if (parent >= 0) matrix.premultiply(new Matrix4().fromArray(matrices, 16 * parent));
    near(matrices.subarray(16 * node, 16 * node + 16), matrix.elements);
  });
  assert.equal(model.nodePath('Spine'), 'Root/Hips/Spine');
});

test("every layout of all matrices agrees with a single node's", () => {
  const head = model.findNode('Neck/Head');
  const columns = pose.matrix(head);
  const order = {
    COLUMNS_4X4: '0123456789abcdef',
    ROWS_4X4: '048c159d26ae37bf',
    COLUMNS_3X4: '01245689acde',
    ROWS_3X4: '048c159d26ae',
  };
  for (const [layout, digits] of Object.entries(order)) {
    const out = new Float32Array(1000).fill(9);
    assert.equal(pose.matrices(out, /** @type {import('sinew').Layout} */ (layout)), out);
    near(
      out.subarray(digits.length * head, digits.length * (head + 1)),
      [...digits].map((d) => columns[parseInt(d, 16)]),
      0,
    );
    assert.equal(out[digits.length * model.nodes.length], 9);
  }
});

test("the mesh, morph texture and palette give a host's shader the CPU's vertices, inside the bounds", () => {
  const part = model.parts.findIndex(({ targetCount }) => targetCount > 0);
  const { node, skin, vertexCount } = model.parts[part];
  const { positions, joints, weights, influenceCount } = model.mesh(part);
  assert.ok(joints && weights);
  const palette = pose.palette(skin);
  const deltas = [...pose.weights(node)].map((weight, target) => ({
    weight,
    texels: model.morphTexture(part, 3 * target),
  }));
  const deformed = pose.deform(part, {
    positions: new Float32Array(3 * vertexCount),
    normals: new Float32Array(3 * vertexCount),
  });
  const { min, max } = pose.bounds();
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    const morphed = new Vector3().fromArray(positions, 3 * vertex);
    for (const { weight, texels } of deltas)
      morphed.addScaledVector(new Vector3().fromArray(texels, 4 * vertex), weight);
    const skinned = new Vector3();
    for (let i = influenceCount * vertex; i < influenceCount * (vertex + 1); i++) {
      skinned.addScaledVector(
        morphed.clone().applyMatrix4(new Matrix4().fromArray(palette, 16 * joints[i])),
        weights[i],
      );
    }
    near(deformed.positions.subarray(3 * vertex, 3 * vertex + 3), skinned.toArray());
    near(new Vector3().fromArray(deformed.normals, 3 * vertex).length(), 1, 1e-3);
    assert.ok(skinned.toArray().every((value, axis) => min[axis] <= value && value <= max[axis]));
  }
  assert.ok(pose.visible(part) && max[1] < 3);
});

test('raw directions keep the scale that others lose', () => {
  const giant = new Animator(model);
  giant.addConstraint({ type: 'SET_LOCAL', node: 'Root' }).setTransform({ scale: [2, 2, 2] });
  giant.update(0);
  const out = { normals: new Float32Array(3 * model.parts[0].vertexCount) };
  const length = (/** @type {boolean} */ rawDirections) =>
    Math.hypot(...giant.pose.deform(0, out, { rawDirections }).normals.subarray(0, 3));
  near([length(false), length(true)], [1, 2], 1e-3);
});

test('a prop follows a node, and clothing the joints', async () => {
  const host = animator.clone();
  const [sword, vest] = await Promise.all(['sword.glb', 'vest.glb'].map((name) => loadModel(example(name))));
  const prop = Attachment.prop(host.pose, sword, 'Grip_L', { translation: [0, 0.5, 0] });
  const clothing = Attachment.clothing(host.pose, vest);
  const tip = new Vector3(0, 0.5, 0).add(new Vector3(...position(sword.restPose, 0)));
  for (const attached of [sword, vest]) attached.dispose();
  host.update(0.1);
  for (const attachment of [prop, clothing]) attachment.update();
  near(position(prop.pose, 0), tip.applyMatrix4(new Matrix4().fromArray(host.pose.matrix('Grip_L'))).toArray());
  near(clothing.pose.matrix('Chest'), host.pose.matrix('Chest'));
  assert.equal(clothing.pose.deform(0).positions.length, 3 * vest.parts[0].vertexCount);
});
