// Reads and writes the text of graphs and takes.
import { getLocation, parse, printParseErrorCode, visit, type JSONPath, type ParseError } from 'jsonc-parser';
import { isObject, type Json } from './graph.js';

const LINE_WIDTH = 110;

export function decode(bytes: Uint8Array): string {
  const [first, second] = bytes;
  const encoding = first === 0xff || second === 0 ? 'utf-16le' : first === 0xfe || first === 0 ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
}

/** Moves each comment into a note key of the layer, state, transition or command around it, which readers pass over. */
function keepComments(text: string, root: Json): void {
  visit(text, {
    onComment(offset, length) {
      let holder = root;
      let value: unknown = root;
      for (const key of getLocation(text, offset).path.slice(0, -1)) {
        // The other keys of an event are its payload.
        if (key === 'events') break;
        value = (value as Json | undefined)?.[key];
        if (isObject(value) && ['name', 'from', 'do'].some((own) => typeof (value as Json)[own] === 'string'))
          holder = value;
      }
      const comment = text.slice(offset, offset + length).replace(/^\/[/*]\s*|\s*\*\/$/g, '');
      holder['//'] = holder['//'] ? `${holder['//']}\n${comment}` : comment;
    },
  });
}

/** JSON as people type it, with comments and trailing commas. It throws at the first fault of syntax. */
export function read(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors.length) {
    const lines = text.slice(0, errors[0].offset).split('\n');
    const fault = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
    throw new Error(`${fault.toLowerCase()} at line ${lines.length}, column ${lines.at(-1)!.length + 1}`);
  }
  if (isObject(value)) keepComments(text, value);
  return value;
}

function partsOf(value: object, print: (item: unknown) => string): [string, string[], string] {
  if (Array.isArray(value)) return ['[', value.map(print), ']'];
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return ['{', entries.map(([key, item]) => `${JSON.stringify(key)}: ${print(item)}`), '}'];
}

/** Puts on one line whatever fits there, as a person would. */
function print(value: unknown, indent: string): string {
  if (!value || typeof value !== 'object') return JSON.stringify(value);
  const inner = `${indent}  `;
  const [open, parts, close] = partsOf(value, (item) => print(item, inner));
  const flat = parts.join(', ');
  if (flat.length + indent.length <= LINE_WIDTH && !flat.includes('\n')) return open + flat + close;
  return `${open}\n${inner}${parts.join(`,\n${inner}`)}\n${indent}${close}`;
}

export const write = (value: Json): string => `${print(value, '')}\n`;

/** The keys that lead to a line and column of a text, both from 1. */
export function pathAt(text: string, line: number, column: number): JSONPath {
  const lines = text.split('\n', line);
  const before = [...(lines.pop() ?? '')].slice(0, column - 1).join('');
  return getLocation(text, lines.reduce((sum, each) => sum + each.length + 1, 0) + before.length).path;
}
