import { Animator } from '../animator.js';
import type * as t from '../generated/types.js';
import * as check from '../wasm/check.js';
import { posesOf } from './runtime.js';

/** How a node swings. */
export interface SpringSettings {
  /** The pull back to the animation: 1 by default, and about 4 for an ear. */
  stiffness?: number;
  /** The share of its speed through the air that a step takes away: 0.5 by default. */
  drag?: number;
  /** A steady pull along the world's axes, on the scale of `stiffness`. */
  gravity?: ArrayLike<number>;
  /** Of the ball at the end of its bone, which colliders push. */
  radius?: number;
}

/** A chain has either a `node` or `joints`. Nodes are given by name or path. */
export interface SpringChain extends SpringSettings {
  /** It swings, and so does all below it. */
  node?: string;
  /** Each is below the one before, and has the chain's settings unless it gives its own. */
  joints?: readonly (string | (SpringSettings & { node: string }))[];
  /** Its first node's by default. Chains with the same name share a weight. */
  name?: string;
  /** Where a last bone ends, in its node's space. */
  tip?: ArrayLike<number>;
  /** A node whose motion the chain does not feel. */
  center?: string;
  /** The names of those that it meets; all by default. */
  colliders?: readonly string[];
}

/** Points and directions are in its node's space, or without one in model space. */
export interface SpringCollider {
  type: 'SPHERE' | 'CAPSULE' | 'PLANE';
  name?: string;
  node?: string;
  offset?: ArrayLike<number>;
  /** The other end of a capsule's axis. */
  end?: ArrayLike<number>;
  /** Towards a plane's free side; +Y by default. */
  normal?: ArrayLike<number>;
  radius?: number;
  /** Bones are kept inside the sphere or capsule instead. */
  inside?: boolean;
}

export interface SpringsData {
  /** Also the model's own, as a VRM file has them. */
  own?: boolean;
  chains?: readonly SpringChain[];
  colliders?: readonly SpringCollider[];
  wind?: ArrayLike<number>;
}

const SETTINGS = ['node', 'stiffness', 'drag', 'gravity', 'radius'];
const CHAIN_KEYS = [...SETTINGS, 'joints', 'name', 'tip', 'center', 'colliders'];
const COLLIDER_KEYS = ['type', 'name', 'node', 'offset', 'end', 'normal', 'radius', 'inside'];
const ALL_SPRINGS = -2;

const runtimeOf = (animator: Animator) => posesOf(check.instance(animator, Animator, 'animator'), 'animator');

function describeJoint(joint: SpringSettings & { node?: string }, chain: SpringSettings): t.sinew_spring_joint_in {
  const { stiffness = chain.stiffness ?? 1, drag = chain.drag ?? 0.5 } = joint;
  const { node, gravity = chain.gravity, radius = chain.radius } = joint;
  return { node, stiffness, drag, gravity, radius };
}

function describeChain(chain: SpringChain, colliderNames: (string | undefined)[]): t.sinew_spring_chain_in {
  const { node, joints: listed, name, tip, center, colliders: met } = check.keys(chain, CHAIN_KEYS, 'a chain');
  if ((node === undefined) === (listed === undefined)) check.refuse('a chain', 'given either node or joints', chain);
  const joints = check
    .list(listed ?? [node!], 'joints')
    .map((joint) => (typeof joint === 'string' ? { node: joint } : check.keys(joint, SETTINGS, 'a joint')))
    .map((joint) => describeJoint(joint, chain));
  const colliders = check.list(met ?? [], 'colliders').map((each) => {
    const index = typeof each === 'string' ? colliderNames.indexOf(each) : -1;
    return index >= 0 ? index : check.refuse("each of a chain's colliders", "a collider's name", each);
  });
  const counts = { jointCount: joints.length, colliderCount: colliders.length };
  return { name, joints, tip, center, picksColliders: !!met, colliders, ...counts };
}

function describeCollider(collider: SpringCollider): t.sinew_collider_in {
  const { type, node, offset, end, normal, radius, inside } = check.keys(collider, COLLIDER_KEYS, 'a collider');
  if (type === undefined) check.refuse("a collider's type", 'one of SPHERE, CAPSULE, PLANE', type);
  return { shape: type, node, offset, end, normal, radius, inside };
}

function describeSprings(springs: SpringsData): t.sinew_springs_desc_in {
  const { own, wind, ...lists } = check.keys(springs, ['own', 'chains', 'colliders', 'wind'], 'springs');
  const colliders = check.list(lists.colliders ?? [], 'colliders').map(describeCollider);
  const names = lists.colliders?.map(({ name }) => name) ?? [];
  const repeated = names.find((name, i) => name !== undefined && names.indexOf(name) < i);
  if (repeated !== undefined) check.refuse("a collider's name", 'unique', repeated);
  const chains = check.list(lists.chains ?? [], 'chains').map((chain) => describeChain(chain, names));
  return { own, wind, chains, chainCount: chains.length, colliders, colliderCount: colliders.length };
}

/** Gives an animator springs in place of any that it has: `true` for the model's own, and `false` for none. */
export function setSprings(animator: Animator, springs: boolean | readonly SpringChain[] | SpringsData): void {
  const { c } = runtimeOf(animator);
  const data = springs === true ? { own: true } : Array.isArray(springs) ? { chains: springs } : springs;
  c.sinew_animator_set_springs(animator.address, data === false ? null : describeSprings(data as SpringsData));
}

function findChains(animator: Animator, chain: string | undefined): number {
  const { c } = runtimeOf(animator);
  return chain === undefined ? ALL_SPRINGS : c.sinew_animator_find_springs(animator.address, chain);
}

/** How much of their swing the chains with a name show, or without one a factor on all. It is clamped to 0..1. */
export function setSpringWeight(animator: Animator, weight: number, chain?: string): void {
  const { c } = runtimeOf(animator);
  c.sinew_springs_set_weight(animator.address, findChains(animator, chain), weight);
}

export function springWeight(animator: Animator, chain?: string): number {
  const { c } = runtimeOf(animator);
  return c.sinew_springs_weight(animator.address, findChains(animator, chain));
}

/** The air's velocity in the world, in units a second. */
export function setWind(animator: Animator, wind: ArrayLike<number>): void {
  const { c } = runtimeOf(animator);
  c.sinew_springs_set_wind(animator.address, check.list(wind, 'wind', 3));
}
