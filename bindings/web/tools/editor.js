// Bundles the editor into site/editor/, with the licences of the packages that go into it.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const PACKAGE = fileURLToPath(new URL('..', import.meta.url));

const { metafile } = await build({
  absWorkingDir: PACKAGE,
  entryPoints: ['playground/main.tsx'],
  outdir: 'site/editor',
  // The page's import map finds it, so that it finds its own .wasm files.
  external: ['sinew/studio'],
  bundle: true,
  format: 'esm',
  target: 'es2022',
  minify: true,
  sourcemap: true,
  metafile: true,
  logLevel: 'warning',
});

const folders = Object.keys(metafile.inputs).flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
const licences = [...new Set(folders)].sort().map((folder) => {
  const files = readdirSync(join(PACKAGE, folder)).filter((name) => /^licen[cs]e/i.test(name));
  const texts = files.map((name) => readFileSync(join(PACKAGE, folder, name), 'utf8'));
  return [folder.replace(/^.*node_modules\//, ''), ...texts].join('\n\n');
});
writeFileSync(join(PACKAGE, 'site/editor/LICENSES.txt'), licences.join(`\n${'-'.repeat(80)}\n`));
