// Runs the sinew program, which is the test's first argument, in a scratch folder.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/**
 * A line of `sinew sample`.
 * @typedef {{time: number, nodes: {world: number[], weights?: number[]}[], meshes?: {positions: number[][]}[],
 *            properties?: Record<string, number[]>}} Frame
 */

const program = resolve(process.argv[2]);
export const scratch = mkdtempSync(join(tmpdir(), 'sinew-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

/** @param {string} name */
export function example(name) {
    return fileURLToPath(new URL(`../../examples/${name}`, import.meta.url));
}

/**
 * Writes a file into the scratch folder, and returns its path.
 * @param {string} name
 * @param {Uint8Array | object} content bytes, or else JSON
 */
export function write(name, content) {
    writeFileSync(join(scratch, name), content instanceof Uint8Array ? content : JSON.stringify(content));
    return join(scratch, name);
}

/** @param {string[]} words */
export function attempt(...words) {
    return spawnSync(program, words, { cwd: scratch, encoding: 'utf8', maxBuffer: 1 << 28 });
}

/** @param {string[]} words */
export function run(...words) {
    const result = attempt(...words);
    assert.equal(result.status, 0, result.stderr);
    return result;
}

/**
 * @param {string[]} words
 * @returns {Frame[]}
 */
export function sample(...words) {
    return run('sample', ...words)
        .stdout.trim()
        .split('\n')
        .map((line) => JSON.parse(line));
}

/**
 * Compares within 1e-4, of the largest value where that is over 1.
 * @param {number[]} got
 * @param {number[]} want
 * @param {string} what
 */
export function assertNear(got, want, what) {
    assert.equal(got.length, want.length, what);
    const tolerance = 1e-4 * want.reduce((most, value) => Math.max(most, Math.abs(value)), 1);
    const wrong = want.findIndex((value, i) => !(Math.abs(got[i] - value) <= tolerance));
    assert.equal(wrong, -1, `${what}[${wrong}] is ${got[wrong]}, expected ${want[wrong]}`);
}
