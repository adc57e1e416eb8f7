// Emscripten's glue for the studio's module, which the build puts in src/generated.
declare module '*.glue.js' {
  const start: (settings: { wasmBinary: Uint8Array }) => Promise<import('./heap.js').Wasm>;
  export default start;
}

/** Plain JavaScript, since the build runs it too. */
declare module '*/unpack.js' {
  export function unpack(file: Uint8Array): Promise<Uint8Array>;
}
