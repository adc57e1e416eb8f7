// Draco's package has no types.
declare module 'draco3dgltf/draco_decoder_gltf_nodejs.js' {
  export default function createDecoderModule(settings: object): Promise<object>;
}

declare module 'draco3dgltf/draco_decoder_gltf.wasm?url' {
  const address: string;
  export default address;
}
