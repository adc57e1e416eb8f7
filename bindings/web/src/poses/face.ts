import { Animator } from '../animator.js';
import type * as t from '../generated/types.js';
import type { Key } from '../types.js';
import * as check from '../wasm/check.js';
import { times } from '../wasm/heap.js';
import { posesOf } from './runtime.js';

/** What an expression does to a group: `BLOCK` turns it off, and `BLEND` fades it out as the expression comes in. */
export type ExpressionOverride = 'NONE' | 'BLOCK' | 'BLEND';

/** A named mix of morph targets. */
export interface ExpressionData {
  /** Each target's weight at full strength, on every node that has it; or a list, which can name nodes. */
  targets?: Readonly<Record<string, number>> | readonly { target: string; node?: string; weight?: number }[];
  /** Each property's floats at full strength. */
  properties?: Readonly<Record<string, ArrayLike<number>>>;
  /** 1 above 0.5, and otherwise 0. */
  binary?: boolean;
  /** By default, that of VRM's preset with its name. */
  group?: 'NONE' | 'BLINK' | 'LOOK_AT' | 'MOUTH';
  overrideBlink?: ExpressionOverride;
  overrideLookAt?: ExpressionOverride;
  overrideMouth?: ExpressionOverride;
}

/** A morph target's or an expression's weight, or a joint's angle from rest. `from` gives 0, and `to` gives 1. */
export type Driver =
  | { target: string; node?: string; from?: number; to?: number }
  | { joint: string; axis?: ArrayLike<number>; from?: number; to: number };

/** Adds `weight` times the product of its drivers to a morph target. */
export interface CorrectiveData {
  target: string;
  node?: string;
  drivers: readonly Driver[];
  weight?: number;
}

/** The angle at which the eyes stop following, and then their own angle or an expression's weight. */
export type GazeRange = readonly [input: number, output: number];

export interface GazeData {
  /** Moves the expressions lookLeft, lookRight, lookDown and lookUp, and turns no node. */
  byExpressions?: boolean;
  /** These three are the humanoid's by default. */
  head?: string;
  leftEye?: string;
  rightEye?: string;
  /** The point between the eyes, in the head's own space. */
  offset?: ArrayLike<number>;
  /** The way that the face points at rest; +Z by default. */
  forward?: ArrayLike<number>;
  /** Each of these four is 30 degrees by default. */
  inner?: GazeRange;
  outer?: GazeRange;
  down?: GazeRange;
  up?: GazeRange;
}

const OVERRIDES = ['overrideBlink', 'overrideLookAt', 'overrideMouth'];
const GAZE_KEYS = ['byExpressions', 'head', 'leftEye', 'rightEye', 'offset', 'forward', 'inner', 'outer', 'down', 'up'];

const runtimeOf = (animator: Animator) => posesOf(check.instance(animator, Animator, 'animator'), 'animator');
const padded = (floats: ArrayLike<number>) => [...Array.from(floats), 0, 0, 0, 0].slice(0, 4);

function describeBinds({ targets = [], properties = {} }: ExpressionData): t.sinew_expression_bind_in[] {
  const listed = Array.isArray(targets)
    ? targets.map((each) => check.keys(each, ['target', 'node', 'weight'], 'a target'))
    : Object.entries(targets).map(([target, weight]) => ({ target, weight }));
  return [
    ...listed.map(({ target, node, weight = 1 }) => ({ target, node, value: padded([weight]) })),
    ...Object.entries(properties).map(([property, value]) => ({
      property,
      value: padded(check.list(value, property)),
    })),
  ];
}

/** Adds an expression, or replaces the one with its name, and returns its index. */
export function addExpression(animator: Animator, name: string, data: ExpressionData): number {
  const { c } = runtimeOf(animator);
  check.keys(data, ['targets', 'properties', 'binary', 'group', ...OVERRIDES], 'an expression');
  const { binary, group, overrideBlink, overrideLookAt, overrideMouth } = data;
  const binds = describeBinds(data);
  const desc = { name, binds, bindCount: binds.length, binary, group, overrideBlink, overrideLookAt, overrideMouth };
  c.sinew_animator_add_expression(animator.address, desc, 0);
  return findExpression(animator, name);
}

function describeDriver(driver: Driver): t.sinew_driver_in {
  if (typeof driver === 'object' && driver && 'joint' in driver) {
    const { joint, axis, from, to } = check.keys(driver, ['joint', 'axis', 'from', 'to'], 'a driver');
    return { node: joint, axis, from, to };
  }
  const { target, node, from, to = 1 } = check.keys(driver, ['target', 'node', 'from', 'to'], 'a driver');
  return { target: target ?? check.refuse('a driver', 'given a target or a joint', driver), node, from, to };
}

export function addCorrective(animator: Animator, data: CorrectiveData): void {
  const { c } = runtimeOf(animator);
  const { target, node, weight, ...rest } = check.keys(data, ['target', 'node', 'drivers', 'weight'], 'a corrective');
  const drivers = check.list(rest.drivers, 'drivers').map(describeDriver);
  if (weight === 0) check.refuse('weight', 'other than 0', weight);
  c.sinew_animator_add_corrective(animator.address, { target, node, weight, drivers, driverCount: drivers.length });
}

/** Gives a model a gaze, in place of any that it has. A VRM has its own. */
export function declareGaze(animator: Animator, data: GazeData = {}): void {
  const { c } = runtimeOf(animator);
  const { byExpressions, head, leftEye, rightEye, offset, forward } = check.keys(data, GAZE_KEYS, 'the gaze');
  const [inner, outer, down, up] = [data.inner, data.outer, data.down, data.up].map((range) => {
    const [input, output] = check.list(range ?? [Math.PI / 6, byExpressions ? 1 : Math.PI / 6], 'a range', 2);
    return { input, output };
  });
  const desc = { byExpressions, head, leftEye, rightEye, offset, forward, inner, outer, down, up };
  c.sinew_animator_set_gaze(animator.address, desc);
}

/** The names of an animator's expressions, by index. The model's own come first. */
export function expressionsOf(animator: Animator): string[] {
  const { c } = runtimeOf(animator);
  const { address } = animator;
  return times(c.sinew_animator_expression_count(address), (i) => c.sinew_animator_expression(address, i).name!);
}

function findExpression(animator: Animator, key: Key): number {
  const { c } = runtimeOf(animator);
  return typeof key === 'string' ? c.sinew_animator_find_expression(animator.address, key) : key;
}

/** Sets the part of an expression's weight that is added to what the layers play. It is clamped to 0..1. */
export function setExpression(animator: Animator, expression: Key, value: number): void {
  const { c } = runtimeOf(animator);
  c.sinew_animator_set_expression(animator.address, findExpression(animator, expression), value);
}

/** What `setExpression` set. */
export function expressionValue(animator: Animator, expression: Key): number {
  const { c } = runtimeOf(animator);
  return c.sinew_animator_expression_value(animator.address, findExpression(animator, expression));
}

/** Moves the gaze towards a point in model space. Null leaves it to the layers. */
export function setGaze(animator: Animator, target: ArrayLike<number> | null, weight = 1): void {
  const { c } = runtimeOf(animator);
  const point = target === null ? null : check.list(target, 'target', 3);
  c.sinew_animator_set_gaze_target(animator.address, point, point ? weight : 0);
}

/** Whether a model's file says that it faces -Z, as VRM 0.x does. Put the camera on that side. */
export function facesBack(animator: Animator): boolean {
  const { c } = runtimeOf(animator);
  return c.sinew_model_faces_back(animator.model.address);
}
