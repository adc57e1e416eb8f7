// The scripts of the tests and benchmarks. bindings/web has settings of its own.
import js from '@eslint/js';
import globals from 'globals';

export default [
    { ignores: ['bindings/web/', 'build*/'] },
    js.configs.recommended,
    { languageOptions: { globals: globals.node } },
];
