// The entry point 'sinew/decoders': where the Draco and meshopt decoders come from. It imports nothing else of sinew's,
// so that a site without a bundler can replace this one file with a bundle of it.

/** Functions that start a decoder. One is called for each file that needs it. */
export interface Decoders {
  /** Gives what Draco's `createDecoderModule()` or `DracoDecoderModule()` does. */
  draco(): object | Promise<object>;
  /** Gives meshoptimizer's `MeshoptDecoder`. */
  meshopt(): object | Promise<object>;
}

// A bundler lets a package be missing if its import is in a `try`.
function missing(name: string, cause: unknown): never {
  const advice = `run \`npm install ${name}\`, or give a decoder to setDecoders of 'sinew/decoders'`;
  throw new Error(`the package ${name} could not be loaded: ${advice}`, { cause });
}

/** @internal */
export const decoders: Decoders = {
  async draco() {
    try {
      const { default: create } = await import('draco3dgltf/draco_decoder_gltf_nodejs.js');
      // In Node the package reads its own WebAssembly file.
      if (globalThis.process?.versions?.node) return await create({ printErr() {} });
      const address = await (await import('./draco-address.js')).findDraco();
      return await create({ printErr() {}, locateFile: () => address });
    } catch (error) {
      return missing('draco3dgltf', error);
    }
  },
  async meshopt() {
    try {
      const { MeshoptDecoder } = await import('meshoptimizer/decoder');
      await MeshoptDecoder.ready;
      return MeshoptDecoder;
    } catch (error) {
      return missing('meshoptimizer', error);
    }
  },
};

/** Replaces the npm packages, for every entry point: on a page without a bundler, say, or to share three.js's. */
export function setDecoders(given: Partial<Decoders>): void {
  Object.assign(decoders, given);
}
