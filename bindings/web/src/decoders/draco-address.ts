// Apart from index.ts because Vite's dev server cannot serve this file when Draco's package is missing.

/** Where the bundler has put Draco's WebAssembly file. With `new URL`, Vite would warn all who do not use Draco. */
export async function findDraco(): Promise<string> {
  try {
    return new URL((await import('draco3dgltf/draco_decoder_gltf.wasm?url')).default, import.meta.url).href;
  } catch (cause) {
    throw new Error('the bundler did not give the address of draco_decoder_gltf.wasm', { cause });
  }
}
