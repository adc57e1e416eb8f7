// usage: server.js [PORT]
//
// Serves the built editor to this machine only. Any static host can serve site/ just as well.
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, normalize } from 'node:path';
import { fileURLToPath } from 'node:url';

const SITE = fileURLToPath(new URL('../site', import.meta.url));
/** @type {Record<string, string>} */
const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/**
 * @param {number} port 0 for any that is free
 * @returns {Promise<{url: string, close: () => void}>}
 */
export function serve(port, folder = SITE) {
  const server = createServer(async (request, response) => {
    try {
      // Normalising an absolute path removes every "..".
      const path = normalize(`/${decodeURIComponent(new URL(`http://localhost${request.url}`).pathname)}`);
      const file = join(folder, path, /[/\\]$/.test(path) ? 'index.html' : '');
      const body = await readFile(file);
      response.writeHead(200, { 'content-type': TYPES[extname(file)] ?? 'application/octet-stream' }).end(body);
    } catch {
      response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found\n');
    }
  });
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return new Promise((resolve, reject) => {
    server.on('error', reject).listen(port, '127.0.0.1', () => {
      const address = /** @type {import('node:net').AddressInfo} */ (server.address());
      resolve({ url: `http://127.0.0.1:${address.port}/`, close });
    });
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const port = process.argv[2];
  try {
    const { url } = await (port ? serve(Number(port)) : serve(8000).catch(() => serve(0)));
    console.log(`The editor is at ${url} and the three.js example at ${url}three/. Ctrl-C stops the server.`);
  } catch (error) {
    console.error(`cannot serve on port ${port}: ${/** @type {Error} */ (error).message}`);
    process.exitCode = 1;
  }
}
