// Each .wasm file is a small program, packing/unpack.c, with the real module packed in a custom section.

export const SECTION = 'sinew';

/**
 * The module in a file, or no bytes if that is damaged. A plain module is its own.
 * @type {(file: Uint8Array) => Promise<Uint8Array>}
 */
export async function unpack(file) {
  if (!WebAssembly.validate(/** @type {BufferSource} */ (file))) return new Uint8Array();
  const program = await WebAssembly.compile(/** @type {BufferSource} */ (file));
  const [packed] = WebAssembly.Module.customSections(program, SECTION);
  if (!packed) return file;
  const { exports } = await WebAssembly.instantiate(program);
  const c = /** @type {Record<string, () => number>} */ (exports);
  const memory = new Uint8Array(/** @type {WebAssembly.Memory} */ (exports.memory).buffer);
  try {
    memory.set(new Uint8Array(packed), c.packed());
    return memory.slice(c.module(), c.module() + c.unpack());
  } catch {
    return new Uint8Array();
  }
}
