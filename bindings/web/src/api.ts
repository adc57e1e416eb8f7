// What every entry point exports.
export { Animator, type AnimatorOptions, type Parameter } from './animator.js';
export { Attachment } from './attachment.js';
export type { BindClipOptions, BindOptions, Clip, ClipData, ClipEvent, Curve } from './clip.js';
export type { Constraint, ConstraintData } from './constraint.js';
export { advanceCrowd, updateCrowd } from './crowd.js';
export type { Decision, FailedCondition } from './decisions.js';
export { SinewError, type Problem, type Status, type WarningOptions } from './error.js';
export type { AnimatorEvent } from './events.js';
export type { Graph, GraphData, GraphOptions } from './graph.js';
export type { Group } from './groups.js';
export type { JsonText } from './json.js';
export type {
  BlendType,
  Easing,
  Layer,
  OneShotOptions,
  PlayAnimOptions,
  Playback,
  PlayingClip,
  TransitionOptions,
} from './layer.js';
export type { Limits, LoadOptions, ModelData } from './load.js';
export type { Mask, MaskData, MaskEntry, MaskOptions, PathOptions } from './mask.js';
export type { Mesh, Part, Skin } from './mesh.js';
export type { Model, ModelNode, Property } from './model.js';
export type { DeformOptions, Pose, Vertices } from './pose.js';
export type { Place, RootPart } from './root.js';
export type { Bytes, Files, Source } from './source.js';
export type { Box, Key, Layout, Transform, Vec3 } from './types.js';
