// What 'sinew/tools' and 'sinew/studio' both add to 'sinew'.
export * from '../poses/api.js';
export { cookModel, type Cooked, type CookedClip, type CookOptions } from './cook.js';
export * from './edit.js';
export * from './humanoid.js';
export * from './mirror.js';
export * from './recording.js';
export * from './retarget.js';
export { writeModel, type WriteOptions } from './write.js';
