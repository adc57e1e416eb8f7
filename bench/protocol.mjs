// A contestant's side of the protocol in docs/benchmarks.md, for Node.
import { createInterface } from 'node:readline';

/** @typedef {{ frame: () => unknown, units: number }} Workload A frame's time is divided by `units`. */

export const FRAME_TIME = 1 / 60;
const WARM_UP_SECONDS = 1; // for the JIT compiler

/** Where character `index` starts in its clips, from 0 to 1. */
export const phase = (/** @type {number} */ index) => (index * 0.6180339887) % 1;

/** Nanoseconds a unit, over frames that together last `seconds` or more. */
async function time(/** @type {Workload} */ workload, /** @type {number} */ seconds) {
    await workload.frame();
    const start = performance.now();
    let frames = 0;
    do {
        await workload.frame();
        frames++;
    } while (performance.now() - start < seconds * 1e3);
    return ((performance.now() - start) * 1e6) / frames / workload.units;
}

/**
 * Serves one workload on standard input and output. Those that `setUps` lacks are skipped.
 * @param {string} name
 * @param {Record<string, (request: any) => Promise<Workload>>} setUps
 */
export async function serve(name, setUps) {
    const reply = (/** @type {object} */ fields) => process.stdout.write(JSON.stringify(fields) + '\n');
    let workload;
    for await (const line of createInterface({ input: process.stdin })) {
        const request = JSON.parse(line);
        if (workload) {
            reply({ ns: await time(workload, request.seconds) });
            continue;
        }
        workload = await setUps[request.workload]?.(request);
        if (workload) await time(workload, WARM_UP_SECONDS);
        reply({ name, skip: !workload });
    }
    process.exit(0);
}
