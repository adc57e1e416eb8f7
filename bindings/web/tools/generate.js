// usage: generate.js OUTPUT_FOLDER COMPILER [OPTION...]
//
// Writes the TypeScript side of the C API into src/generated, so that no offset, enum number or argument order is
// kept by hand. The output folder gets each module's list of exports, which are the functions that the sources call,
// their short names, and a C file that has the compiler confirm the layouts.
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readHeaders } from './headers.js';

/** @import {Signature, Type} from './headers.js' */

const SOURCES = fileURLToPath(new URL('../src', import.meta.url));
const INCLUDES = [
  ...readdirSync(new URL('../../../include/sinew', import.meta.url)).map((name) => `#include <sinew/${name}>`),
  '#include <take/take.h>',
];
const NOTICE = '// Generated from the C headers by tools/generate.js.';

/**
 * The words of the sources. A field that is not among them is left out of the core's tables. The other structs stay
 * whole, since some, such as a camera, are read from C only to be handed back.
 */
const MENTIONED = new Set(readSources(['.', 'wasm', 'poses', 'cooked', 'tools', 'studio']).join().match(/\w+/g));

/** @type {(name: string) => string} */
const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
/** @type {(type: Type) => Type} */
const inner = (type) => /** @type {Type} */ (type.of);
/** Whether a pointer's target is copied in or out, rather than passed by address. @type {(type: Type) => boolean} */
const copied = (type) => !!type.constant && inner(type).kind !== 'opaque' && inner(type).name !== 'sinew_pose';

/** The expression that describes a type to wasm/heap.ts. @type {(type: Type, scope?: string) => string} */
function descriptor(type, scope = '') {
  if (type.kind === 'enum' || type.kind === 'struct') return scope + type.name;
  if (type.kind === 'array') return `{ array: ${descriptor(inner(type), scope)}, length: ${type.length} }`;
  if (type.kind === 'pointer') return copied(type) ? `{ pointer: ${descriptor(inner(type), scope)} }` : "'unsigned'";
  return type.kind === 'void' ? "'byte'" : `'${type.name}'`;
}

/** @type {(type: Type, direction: 'in' | 'out', scope?: string) => string} */
function typeScript(type, direction, scope = '') {
  const of = () => (inner(type).kind === 'void' ? 'number' : typeScript(inner(type), direction, scope));
  if (type.kind === 'enum') return scope + type.name;
  if (type.kind === 'struct') return `${scope}${type.name}_${direction}`;
  if (type.kind === 'array') return direction === 'in' ? `ArrayLike<${of()}>` : `(${of()})[]`;
  if (type.kind === 'string') return direction === 'in' ? 'string | null | undefined' : 'string | null';
  if (type.kind === 'pointer' && copied(type) && direction === 'in') {
    return `${inner(type).kind === 'struct' ? `${of()} | ` : ''}ArrayLike<${of()}> | null | undefined`;
  }
  return type.kind === 'bool' ? 'boolean' : type.kind === 'void' ? 'void' : 'number';
}

/** @type {(type: Type, whole?: boolean) => string[]} */
function declareType({ name, names, size, fields = [] }, whole = true) {
  if (names) {
    const quoted = names.map((constant) => `'${constant}'`);
    return [`export type ${name} = ${quoted.join(' | ')};`, `export const ${name} = { names: [${quoted}] } as const;`];
  }
  const own = fields.filter((field) => field.name !== 'size');
  const members = (/** @type {'in' | 'out'} */ direction) =>
    own.map((field) => `${camel(field.name)}${direction === 'in' ? '?' : ''}: ${typeScript(field.type, direction)};`);
  const places = own
    .filter((field) => whole || MENTIONED.has(camel(field.name)))
    .map((field) => `${camel(field.name)}: [${field.offset}, ${descriptor(field.type)}]`);
  return [
    `export interface ${name}_in { ${members('in').join(' ')} }`,
    `export interface ${name}_out { ${members('out').join(' ')} }`,
    `export const ${name}: Struct<${name}_in, ${name}_out> =`,
    `  { size: ${size}, ${own.length < fields.length ? 'sized: true, ' : ''}fields: { ${places.join(', ')} } };`,
  ];
}

/** The expression that checks or copies an argument. @type {(name: string, type: Type) => string} */
function argument(name, type) {
  if (type.kind === 'enum') return `heap.constant(t.${type.name}, ${name}, '${name}')`;
  if (type.kind === 'string') return `heap.string(${name}, '${name}')`;
  if (type.kind !== 'pointer') return `check.${type.name === 'float' ? 'double' : type.name}(${name}, '${name}')`;
  return copied(type) ? `heap.copy(${descriptor(inner(type), 't.')}, ${name}, '${name}')` : name;
}

/** A call's result as its TypeScript type and expression. @type {(type: Type, call: string, fails: boolean) => string[]} */
function result(type, call, fails) {
  if (type.name === 'sinew_status') return ['void', `heap.succeed(${call})`];
  if (fails) return ['number', `heap.found(${call})`];
  if (type.kind === 'string') return ['string', `heap.text(${call}) ?? ''`];
  if (type.kind === 'enum') return [`t.${type.name}`, `t.${type.name}.names[${call}]`];
  if (type.kind === 'pointer' && copied(type) && inner(type).kind === 'struct') {
    return [typeScript(inner(type), 'out', 't.'), `heap.read(t.${inner(type).name}, ${call})`];
  }
  return [typeScript(type, 'out', 't.'), type.kind === 'bool' ? `${call} !== 0` : call];
}

/**
 * A method that throws in place of a `sinew_error`, and returns the object that the function creates.
 * @type {(signature: Signature) => string}
 */
function declareFunction({ name, result: returned, parameters }) {
  const given = [];
  let out = returned.kind === 'struct' ? returned : undefined;
  const passed = out ? ['out'] : [];
  for (const { name: parameter, type } of parameters) {
    if (type.of?.name === 'sinew_error') {
      passed.push('heap.error');
    } else if (type.of?.kind === 'pointer' && !type.constant) {
      out = type.of;
      passed.push('out');
    } else {
      given.push(`${camel(parameter)}: ${typeScript(type, 'in', 't.')}`);
      passed.push(argument(camel(parameter), type));
    }
  }
  let [type, value] = result(returned, `wasm._${name}(${passed.join(', ')})`, passed.includes('heap.error'));
  let body = type === 'void' ? `${value};` : `return ${value};`;
  if (out) {
    type = typeScript(out, 'out', 't.');
    const reading = out.kind === 'struct' ? `heap.read(t.${out.name}, out)` : 'heap.address(out)';
    body = `const out = heap.temporary(${out.size}); ${value}; return ${reading};`;
  }
  if (/heap\.(string|copy|temporary)/.test(body)) {
    body = `const mark = heap.mark(); try { ${body} } finally { heap.release(mark); }`;
  }
  return `    ${name}(${given.join(', ')}): ${type} { ${body} },`;
}

/** @type {(folders: string[]) => string[]} */
function readSources(folders) {
  const files = folders.flatMap((folder) => readdirSync(join(SOURCES, folder)).map((file) => join(folder, file)));
  return files.filter((file) => file.endsWith('.ts')).map((file) => readFileSync(join(SOURCES, file), 'utf8'));
}

/** The C functions that the sources in some folders call. @type {(folders: string[]) => string[]} */
function calledIn(folders) {
  return [
    ...new Set(
      readSources(folders)
        .join('\n')
        .match(/(?<=\bc\.|\bwasm\._)(sinew|take)_\w+/g),
    ),
  ].sort();
}

/** @type {(type: Type) => string[]} */
function assertLayout({ name, size, fields = [] }) {
  const offsets = fields.map((field) => `offsetof(${name}, ${field.name}) == ${field.offset}`);
  return [`sizeof(${name}) == ${size}`, ...offsets].map((fact) => `_Static_assert(${fact}, "the binding's layout");`);
}

/** @type {(path: string, lines: string[]) => void} */
const write = (path, lines) => writeFileSync(path, `${lines.join('\n')}\n`);

/** Leaves a file that is right alone, so that the modules are not linked again. @type {typeof write} */
function update(path, lines) {
  if (!existsSync(path) || readFileSync(path, 'utf8') !== `${lines.join('\n')}\n`) write(path, lines);
}

const [output, ...compiler] = process.argv.slice(2);
const headers = join(output, 'headers.c');
write(headers, INCLUDES);
const { types, functions } = readHeaders([...compiler, headers]);
const declared = [...types.values()].filter((type) => type.kind !== 'integer');
update(join(output, 'layouts.c'), [NOTICE, ...INCLUDES, ...declared.flatMap(assertLayout)]);

mkdirSync(join(SOURCES, 'generated'), { recursive: true });

/** Writes the wrappers of some functions. @type {(module: string, names: string[]) => void} */
function writeWrappers(module, names) {
  const signatures = names.map((name) => {
    const signature = functions.get(name);
    if (!signature) throw new Error(`the sources call ${name}, which no header declares`);
    return signature;
  });
  write(join(SOURCES, `generated/${module}.ts`), [
    NOTICE,
    "import * as check from '../wasm/check.js';",
    "import type { Heap, Wasm } from '../wasm/heap.js';",
    "import * as t from './types.js';",
    'export function bind(wasm: Wasm, heap: Heap) {\n  return {',
    ...signatures.map(declareFunction),
    '  };\n}',
  ]);
}

/** @type {(module: string, names: string[]) => void} */
function writeExports(module, names) {
  update(join(output, `${module}.exports`), [JSON.stringify(['malloc', 'free', ...names].map((name) => `_${name}`))]);
}

// Each of these parts needs all the functions of those before it.
const core = calledIn(['.', 'wasm']);
/** @type {Record<string, string[]>} */
const upTo = {};
/** @type {string[]} */
let exported = [];
for (const part of ['core', 'poses', 'tools', 'studio']) {
  const names = (part === 'core' ? core : calledIn([part])).filter((name) => !exported.includes(name));
  writeWrappers(part, names);
  upTo[part] = exported = [...exported, ...names];
}
writeExports('core', [...upTo.core, 'set_converter']);
writeExports('full', [...upTo.poses, 'mirror_function', 'set_converter']);
writeExports('tools', [...upTo.tools, 'mirror_function']);
writeExports('studio', [...upTo.studio, 'mirror_function', 'set_converter']);

// This module has no parsers, and no JSON for a recording.
const cooked = calledIn(['cooked']).filter((name) => !upTo.poses.includes(name));
writeWrappers('cooked', cooked);
writeExports('cooked', [...upTo.poses.filter((name) => !/_load_memory$|^sinew_recording_/.test(name)), ...cooked]);

// The bundler shares code out by the file, so the types that the core never uses have their own.
const used = new Set(
  [...readSources(['.', 'wasm']), readFileSync(join(SOURCES, 'generated/core.ts'), 'utf8')].join().match(/\w+/g),
);
for (const type of [...declared].reverse()) {
  if (used.has(type.name ?? '')) for (const word of declareType(type).join().match(/\w+/g) ?? []) used.add(word);
}
const [ofCore, others] = [true, false].map((wanted) => declared.filter(({ name = '' }) => used.has(name) === wanted));
const head = [NOTICE, "import type { Struct } from '../wasm/heap.js';"];
const shared = ofCore.flatMap(({ name, names }) => (names ? [name] : [name, `type ${name}_in`, `type ${name}_out`]));
write(join(SOURCES, 'generated/core-types.ts'), [...head, ...ofCore.flatMap((type) => declareType(type, false))]);
write(join(SOURCES, 'generated/other-types.ts'), [
  ...head,
  `import { ${shared.join(', ')} } from './core-types.js';`,
  ...others.flatMap((type) => declareType(type)),
]);
write(join(SOURCES, 'generated/types.ts'), [
  NOTICE,
  "export * from './core-types.js';",
  "export * from './other-types.js';",
]);
write(join(SOURCES, 'generated/package.json'), ['{ "type": "module", "sideEffects": false }']);

// What each function is called in the modules and in the bundle, in the form of esbuild's --mangle-cache.
const short = [...new Set([...exported, ...cooked])].flatMap((name, i) => [
  [name, `$${i.toString(36)}`],
  [`_${name}`, `_$${i.toString(36)}`],
]);
update(join(output, 'names.json'), [JSON.stringify(Object.fromEntries(short))]);
