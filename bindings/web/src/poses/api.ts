// What every entry point but 'sinew' adds: poses and curves, out and in.
export * from '../api.js';
export * from './aiming.js';
export * from './face.js';
export * from './feet.js';
export * from './load-graph.js';
export { LocalPose } from './local-pose.js';
export * from './motion.js';
export { assignPose, setPose, type PoseInput, type PosePart } from './pose-input.js';
export * from './recording.js';
export * from './springs.js';
export * from './throttle.js';
