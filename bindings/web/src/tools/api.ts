// What 'sinew/tools' and 'sinew/studio' both add to 'sinew'.
export * from '../api.js';
export * from './edit.js';
export * from './mirror.js';
export { writeModel, type WriteOptions } from './write.js';
