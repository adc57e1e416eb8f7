// Builds glTF files for tests.

const WIDTHS = { SCALAR: 1, VEC3: 3, VEC4: 4, MAT4: 16 };

export class GltfMaker {
  /** @type {any} */
  json = { asset: { version: '2.0' }, buffers: [{ byteLength: 0 }], bufferViews: [], accessors: [] };
  binary = Buffer.alloc(0);

  /** Adds bytes to the first buffer, and gives where they are. @param {ArrayBufferView} data */
  store({ buffer, byteOffset, byteLength }) {
    const range = { buffer: 0, byteOffset: this.binary.length, byteLength };
    const bytes = new Uint8Array(buffer, byteOffset, byteLength);
    this.binary = Buffer.concat([this.binary, bytes, Buffer.alloc(-byteLength & 3)]);
    this.json.buffers[0].byteLength = this.binary.length;
    return range;
  }

  /** Adds a buffer view, and gives its index. @param {ArrayBufferView} data */
  view(data) {
    return this.json.bufferViews.push(this.store(data)) - 1;
  }

  /** Adds an accessor, and gives its index. @type {(type: keyof WIDTHS, values: number[], view?: number) => number} */
  floats(type, values, bufferView = this.view(new Float32Array(values))) {
    const bounds = {
      min: Array(WIDTHS[type]).fill(Math.min(...values)),
      max: Array(WIDTHS[type]).fill(Math.max(...values)),
    };
    const count = values.length / WIDTHS[type];
    return this.json.accessors.push({ bufferView, componentType: 5126, type, count, ...bounds }) - 1;
  }

  /** As a .gltf file whose first buffer is at a URI. */
  gltf(uri = `data:;base64,${this.binary.toString('base64')}`) {
    const [first, ...others] = this.json.buffers;
    return Buffer.from(JSON.stringify({ ...this.json, buffers: [{ ...first, uri }, ...others] }));
  }

  glb() {
    const json = Buffer.from(JSON.stringify(this.json));
    const text = Buffer.concat([json, Buffer.alloc(-json.length & 3, ' ')]);
    const words = (/** @type {number[]} */ ...values) => new Uint8Array(new Uint32Array(values).buffer);
    const header = words(0x46546c67, 2, 28 + text.length + this.binary.length, text.length, 0x4e4f534a);
    return new Uint8Array(Buffer.concat([header, text, words(this.binary.length, 0x004e4942), this.binary]));
  }
}
