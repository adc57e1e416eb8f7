// The demo models pass the Khronos validator without a warning.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import test from 'node:test';

import { complaints } from '../support/validator.js';

for (const name of ['arm', 'bear', 'character', 'hare', 'moves', 'shape', 'spear', 'sword', 'vest']) {
    test(name, async () => {
        assert.deepEqual(await complaints(readFileSync(new URL(`../../examples/${name}.glb`, import.meta.url))), []);
    });
}
