// Reads the public C headers through clang, and lays their structs out for 32-bit WebAssembly.
import { execFileSync } from 'node:child_process';

/**
 * @typedef {object} Type
 * @property {'void' | 'number' | 'integer' | 'bool' | 'enum' | 'string' | 'pointer' | 'array' | 'struct' | 'opaque'} kind
 * @property {string} name the C name, or for a pointer or an array the empty string
 * @property {number} size
 * @property {number} alignment
 * @property {Type} [of] what a pointer points to, or an array holds
 * @property {boolean} [constant] whether a pointer only reads
 * @property {number} [length] of an array
 * @property {string[]} [names] an enum's constants, without their common prefix
 * @property {Field[]} [fields]
 * @typedef {{name: string, type: Type, offset: number}} Field
 * @typedef {{name: string, result: Type, parameters: {name: string, type: Type}[]}} Signature
 * @typedef {{kind: string, name?: string, value?: string, type: {qualType: string}, inner?: Declaration[]}} Declaration
 */

/** @type {(kind: Type['kind'], name: string, size: number) => Type} */
const plain = (kind, name, size) => ({ kind, name, size, alignment: size });

/** @type {Record<string, Type>} */
const BUILT_IN = {
  void: plain('void', 'void', 0),
  _Bool: plain('bool', 'bool', 1),
  char: plain('integer', 'byte', 1),
  uint8_t: plain('integer', 'byte', 1),
  int: plain('integer', 'int', 4),
  'unsigned int': plain('integer', 'unsigned', 4),
  uint32_t: plain('integer', 'unsigned', 4),
  size_t: plain('integer', 'unsigned', 4),
  float: plain('number', 'float', 4),
  double: plain('number', 'double', 8),
};

/** @type {(value: number, alignment: number) => number} */
const align = (value, alignment) => Math.ceil(value / alignment) * alignment;

/** @type {(declaration: Declaration, kind: string) => Declaration[]} */
const children = (declaration, kind) => (declaration.inner ?? []).filter((child) => child.kind === kind);

/** @type {(text: string, types: Map<string, Type>) => Type} */
function parseType(text, types) {
  if (text.includes('(')) return { ...plain('pointer', '', 4), of: plain('opaque', 'function', 0) };
  if (/^const char \*(const)?$/.test(text)) return plain('string', 'string', 4);
  const array = /^(.*)\[(\d+)\]$/.exec(text);
  if (array) {
    const of = parseType(array[1], types);
    return { ...plain('array', '', of.alignment), of, length: +array[2], size: of.size * +array[2] };
  }
  const target = /^(.*?) ?\*(const)?$/.exec(text)?.[1];
  if (target) {
    const constant = target.includes('*') ? target.endsWith('const') : target.startsWith('const ');
    return { ...plain('pointer', '', 4), of: parseType(target, types), constant };
  }
  const name = text.replace(/^const /, '');
  return BUILT_IN[name] ?? types.get(name) ?? plain('opaque', name, 0);
}

/**
 * An enum that counts up from 0 passes as strings. Any other, such as one with a -1 for none, passes as an integer.
 * @type {(name: string, declaration: Declaration) => Type}
 */
function readEnum(name, declaration) {
  const constants = children(declaration, 'EnumConstantDecl');
  const values = constants.map((constant, index) => children(constant, 'ConstantExpr')[0]?.value ?? index);
  if (values.some((value, index) => +value !== index)) return BUILT_IN.int;
  const words = constants.map((constant) =>
    String(constant.name)
      .replace(/^SINEW_ERROR_/, 'SINEW_')
      .split('_'),
  );
  const shared = words[0].findIndex((word, at) => words.some((other) => other[at] !== word));
  return { ...plain('enum', name, 4), names: words.map((parts) => parts.slice(shared).join('_')) };
}

/** @type {(name: string, declaration: Declaration, types: Map<string, Type>) => Type} */
function readStruct(name, declaration, types) {
  let end = 0;
  const fields = children(declaration, 'FieldDecl').map((field) => {
    const type = parseType(field.type.qualType, types);
    const offset = align(end, type.alignment);
    end = offset + type.size;
    return { name: String(field.name), type, offset };
  });
  const alignment = Math.max(...fields.map((field) => field.type.alignment));
  return { kind: 'struct', name, size: align(end, alignment), alignment, fields };
}

/** @type {(name: string, declaration: Declaration, types: Map<string, Type>) => Signature} */
function readFunction(name, declaration, types) {
  const parameters = children(declaration, 'ParmVarDecl').map((parameter) => ({
    name: String(parameter.name),
    type: parseType(parameter.type.qualType, types),
  }));
  return { name, result: parseType(declaration.type.qualType.split('(')[0].trim(), types), parameters };
}

/**
 * @param {string[]} command the compiler with its options and a file that includes the headers
 * @returns {{types: Map<string, Type>, functions: Map<string, Signature>}} both in the order declared
 */
export function readHeaders([compiler, ...options]) {
  const dump = execFileSync(compiler, [...options, '-fsyntax-only', '-Xclang', '-ast-dump=json'], {
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  const types = new Map();
  const functions = new Map();
  for (const declaration of /** @type {Declaration[]} */ (JSON.parse(dump).inner)) {
    const { kind, name = '' } = declaration;
    if (!/^(sinew|take)_/.test(name)) continue;
    if (kind === 'EnumDecl') types.set(name, readEnum(name, declaration));
    else if (kind === 'FunctionDecl') functions.set(name, readFunction(name, declaration, types));
    else if (children(declaration, 'FieldDecl').length) types.set(name, readStruct(name, declaration, types));
  }
  return { types, functions };
}
