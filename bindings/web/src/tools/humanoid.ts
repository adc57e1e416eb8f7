import type { WarningOptions } from '../error.js';
import * as t from '../generated/types.js';
import { jsonBytes, type JsonText } from '../json.js';
import { Model } from '../model.js';
import type { Key } from '../types.js';
import * as check from '../wasm/check.js';
import { toolsOf } from './runtime.js';

type Finger =
  | `Thumb${'Metacarpal' | 'Proximal' | 'Distal'}`
  | `${'Index' | 'Middle' | 'Ring' | 'Little'}${'Proximal' | 'Intermediate' | 'Distal'}`;
type Limb = 'UpperLeg' | 'LowerLeg' | 'Foot' | 'Toes' | 'Shoulder' | 'UpperArm' | 'LowerArm' | 'Hand';

/** A part of the body, as VRM 1.0 names it. With `@` before it, it is a node's path. */
export type Role =
  ('hips' | 'spine' | 'chest' | 'upperChest' | 'neck' | 'head' | 'jaw') | `${'left' | 'right'}${'Eye' | Limb | Finger}`;

/** Which node is which part of the body. */
export interface Humanoid {
  /** Indices of nodes. */
  roles: Partial<Record<Role, number>>;
  /** Why the finder is unsure of a role. */
  doubts: Partial<Record<Role, string>>;
  /** Why the model is no humanoid, if it is none. */
  reason: string | null;
}

/** Corrections to a map: a node for a role, or `null` for none. The other roles are found around them. */
export type HumanoidData = Readonly<Partial<Record<Role, Key | null>>>;

/** A model's humanoid map. */
export function humanoidOf(model: Model): Humanoid {
  const { c } = toolsOf(model, Model, 'model');
  const { nodes, doubts, reason } = c.sinew_rig_humanoid(model.rig);
  const why = new TextDecoder().decode(Uint8Array.from(reason.slice(0, reason.indexOf(0))));
  const map: Humanoid = { roles: {}, doubts: {}, reason: why || null };
  nodes.forEach((node, index) => {
    const role = c.sinew_role_name(index) as Role;
    if (node >= 0) map.roles[role] = node;
    if (doubts[index]) map.doubts[role] = c.sinew_doubt_text(t.sinew_doubt.names[doubts[index]]);
  });
  return map;
}

/** A model like this one with a corrected map. The two share their curves and meshes. */
export function withHumanoid(model: Model, data: HumanoidData | JsonText, options: WarningOptions = {}): Model {
  const runtime = toolsOf(model, Model, 'model');
  const { c, heap, reporter } = runtime;
  const text = jsonBytes(data, 'the humanoid map');
  check.keys(options, ['onWarning']);
  const load = () => {
    const map = heap.temporary(t.sinew_humanoid.size);
    c.sinew_humanoid_load_memory(text, text.length, model.rig, { name: 'humanoid', reporter }, map);
    return heap.read(t.sinew_humanoid, map);
  };
  const map = runtime.collect(options, () => heap.scope(load));
  return new Model(runtime, c.sinew_model_with_humanoid(model.address, map));
}
