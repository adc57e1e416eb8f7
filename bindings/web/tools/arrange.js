// usage: arrange.js NAMES.json MODULE.wat
//
// Rewrites a module to pack better, without changing what it does. The packer goes by what it saw last, so functions that
// are alike are put side by side, and locals are numbered as they come. The exports get the short names by which the
// bundled JavaScript calls them.
import { readFileSync, writeFileSync } from 'node:fs';

/** Functions are alike as far as they share runs of this many lines. */
const RUN = 2;
/** A run that is in more functions than this says nothing about them. */
const COMMON = 150;
/** Over this many lines, a placed function's pull on those like it falls to 1/e. */
const REACH = 6000;

/** @type {(lines: string[]) => Set<string>} */
const runsOf = (lines) => new Set(lines.slice(RUN).map((_, i) => lines.slice(i + 1, i + 1 + RUN).join()));

/** Takes each time the function that has most in common with the last ones. @type {(texts: string[]) => string[]} */
function byLikeness(texts) {
  /** @type {Map<string, typeof waiting>} */
  const holders = new Map();
  const waiting = texts.map((text) => {
    const lines = text.split(/\)*(?:\n *\)*)+/);
    return { text, length: lines.length, runs: runsOf(lines), pull: 0 };
  });
  for (const each of waiting) {
    for (const run of each.runs) {
      if (!holders.has(run)) holders.set(run, []);
      holders.get(run)?.push(each);
    }
  }
  const share = (/** @type {(typeof waiting)[number]} */ { pull, runs }) => pull / (runs.size + 10);
  return texts.map(() => {
    const next = waiting.reduce((best, each) => (share(each) > share(best) ? each : best));
    waiting.splice(waiting.indexOf(next), 1);
    const fading = Math.exp(-next.length / REACH);
    for (const each of waiting) each.pull *= fading;
    for (const run of next.runs) {
      const others = holders.get(run) ?? [];
      if (others.length < COMMON) for (const other of others) other.pull += 1 / others.length;
    }
    return next.text;
  });
}

/** Declares a function's locals in the order in which its code first uses them. @type {(text: string) => string} */
function withLocalsInOrder(text) {
  /** @type {(string | undefined)[]} */
  const open = [];
  const used = new Set();
  // An instruction runs where its bracket closes.
  for (const [token, local] of text.matchAll(/\((?:local\.\w+ (\$\w+))?|\)/g)) {
    if (token === ')') used.add(open.pop());
    else open.push(local);
  }
  const order = [...used];
  const place = (/** @type {string} */ declaration) => order.indexOf(declaration.trim().split(' ')[1]);
  return text.replace(/(?:^ +\(local .*\n)+/m, (all) =>
    all
      .split(/^/m)
      .sort((a, b) => place(a) - place(b))
      .join(''),
  );
}

const [namesFile, module] = process.argv.slice(2);
const names = JSON.parse(readFileSync(namesFile, 'utf8'));
const fields = readFileSync(module, 'utf8')
  .replace(/\)\s*$/, '')
  .replace(/(?<=^ \(export ")\w+/gm, (name) => names[name] || name)
  .split(/^(?= [(;])/m);
const isFunction = (/** @type {string} */ field) => field.startsWith(' (func ');
writeFileSync(
  module,
  [
    ...fields.filter((field) => !isFunction(field)),
    ...byLikeness(fields.filter(isFunction)).map(withLocalsInOrder),
    ')',
  ].join(''),
);
