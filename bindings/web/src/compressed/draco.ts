// KHR_draco_mesh_compression, by the rules of src/io/gltf/draco.c.
import { SinewError } from '../error.js';
import type { Document, Fields, Place } from './document.js';

export const DRACO = 'KHR_draco_mesh_compression';

interface Mesh {
  num_points(): number;
  num_faces(): number;
}

interface Attribute {
  ptr: number;
  data_type(): number;
  num_components(): number;
}

interface Decoder {
  DecodeArrayToMesh(bytes: Uint8Array, size: number, mesh: Mesh): { ok(): boolean };
  GetAttributeByUniqueId(mesh: Mesh, id: number): Attribute;
  GetAttributeDataArrayForAllPoints(mesh: Mesh, attribute: Attribute, type: number, size: number, out: number): boolean;
  GetTrianglesUInt32Array(mesh: Mesh, size: number, out: number): boolean;
}

export interface DracoModule {
  Decoder: new () => Decoder;
  Mesh: new () => Mesh;
  HEAPU8: Uint8Array;
  destroy(object: object): void;
  _malloc(size: number): number;
  _free(address: number): void;
}

/** What the decoder takes for a point or a face. */
const BYTES_AN_ELEMENT = 128;
/** By Draco's data type: glTF's component type, and its size. */
const COMPONENTS: Record<number, [type: number, size: number] | undefined> = {
  1: [5120, 1],
  2: [5121, 1],
  3: [5122, 2],
  4: [5123, 2],
  5: [5124, 4],
  6: [5125, 4],
  9: [5126, 4],
};
const TYPES = [undefined, 'SCALAR', 'VEC2', 'VEC3', 'VEC4'];
const READ_BY_SINEW = /^(POSITION|NORMAL|TANGENT|COLOR_0|TEXCOORD_[01]|(JOINTS|WEIGHTS)_\d+)$/;
const DAMAGED = 'the Draco data is damaged';

/** The points and faces that a stream's header claims, together. */
function countElements(document: Document, { path }: Place, bytes: Uint8Array): number {
  let at = 0;
  const byte = () => bytes[at++] ?? document.fail(path, DAMAGED);
  const skip = (size: number) => (at += size);
  const varint = () => {
    for (let value = 0, scale = 1; scale < 2 ** 35; scale *= 128) {
      const next = byte();
      value += (next & 127) * scale;
      if (next < 128) return value;
    }
    return document.fail(path, DAMAGED);
  };
  const skipMetadata = () => {
    for (let tables = 1; tables > 0;) {
      for (let entries = varint(); entries > 0; entries--) {
        skip(byte());
        skip(varint());
      }
      tables += varint() - 1;
      if (tables) skip(byte());
    }
  };
  const header = Array.from({ length: 11 }, byte);
  const [major, minor, kind, method, , flags] = header.slice(5);
  if (String.fromCharCode(...header.slice(0, 5)) !== 'DRACO') document.fail(path, DAMAGED);
  if (major !== 2 || minor !== 2 || kind !== 1)
    document.fail(path, 'the Draco data is not a mesh in bitstream version 2.2', 'UNSUPPORTED');
  if (flags & 0x80) {
    for (let attributes = varint(); attributes > 0; attributes--) {
      varint();
      skipMetadata();
    }
    skipMetadata();
  }
  if (method !== 0) skip(1); // the kind of traversal
  return varint() + varint();
}

function copyMesh(document: Document, draco: DracoModule, decoder: Decoder, mesh: Mesh, primitive: Place): void {
  const extension = document.extension(primitive, DRACO)!;
  const addAccessor = (accessor: Fields, size: number, copy: (out: number) => boolean) => {
    document.spend(extension, size);
    const out = draco._malloc(size || 1);
    if (!out) document.fail(extension.path, 'out of memory while decoding Draco data', 'MEMORY');
    const bytes = copy(out) ? draco.HEAPU8.slice(out, out + size) : document.fail(extension.path, DAMAGED);
    draco._free(out);
    const bufferView = document.append('bufferViews', document.fill({}, bytes));
    return document.append('accessors', { ...accessor, bufferView, byteOffset: undefined, sparse: undefined });
  };
  const required = (place: Place) =>
    document.object(place, 'attributes') ?? document.fail(`${place.path}.attributes`, 'it is missing');
  const [ids, attributes] = [required(extension), required(primitive)];
  const count = mesh.num_points();
  for (const name of Object.keys(ids.json).filter((name) => Object.hasOwn(attributes.json, name))) {
    const accessor = document.item(attributes, name, 'accessors').json;
    const id = document.size(ids, name);
    const attribute = decoder.GetAttributeByUniqueId(mesh, id);
    const component = id < 2 ** 32 && attribute.ptr && COMPONENTS[attribute.data_type()];
    if (component && TYPES[attribute.num_components()] === accessor.type) {
      const size = count * attribute.num_components() * component[1];
      // Primitives may share an accessor, and its count may be wrong, so each gets a new one.
      attributes.json[name] = addAccessor({ ...accessor, componentType: component[0], count }, size, (out) =>
        decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, attribute.data_type(), size, out),
      );
    } else if (READ_BY_SINEW.test(name)) {
      document.fail(`${ids.path}.${name}`, "the Draco data has no such attribute of the accessor's type");
    }
  }
  const corners = 3 * mesh.num_faces();
  primitive.json.indices = addAccessor({ type: 'SCALAR', componentType: 5125, count: corners }, 4 * corners, (out) =>
    decoder.GetTrianglesUInt32Array(mesh, 4 * corners, out),
  );
}

/** Makes a compressed primitive a plain one. */
export function decodePrimitive(document: Document, draco: DracoModule, primitive: Place, bytes: Uint8Array): void {
  const extension = document.extension(primitive, DRACO)!;
  document.spend(extension, bytes.length + BYTES_AN_ELEMENT * countElements(document, extension, bytes));
  const [decoder, mesh] = [new draco.Decoder(), new draco.Mesh()];
  try {
    if (!decoder.DecodeArrayToMesh(bytes, bytes.length, mesh).ok()) document.fail(extension.path, DAMAGED);
    copyMesh(document, draco, decoder, mesh, primitive);
  } catch (error) {
    // Bad data can also make the decoder trap or abort.
    throw error instanceof SinewError ? error : document.fail(extension.path, DAMAGED);
  } finally {
    draco.destroy(mesh);
    draco.destroy(decoder);
  }
  // Draco always decodes to separate triangles.
  delete primitive.json.mode;
  document.dropExtensions(primitive, [DRACO]);
}
