// A page in headless Chromium, on Mesa, that can import three.js and three-vrm.
// CHROMIUM names the browser if it is not `chromium` on the PATH.
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { chromium } from 'playwright-core';

const imports = {
  three: '/modules/three/build/three.module.js',
  'three/addons/': '/modules/three/examples/jsm/',
  '@pixiv/three-vrm': '/modules/@pixiv/three-vrm/lib/three-vrm.module.js',
};

// Calls `work` with the page, which finds the files of each of `folders` under /NAME/.
export async function withPage(folders, work) {
  const roots = { modules: path.join(import.meta.dirname, 'node_modules'), ...folders };
  const server = http.createServer((request, reply) => {
    const [, root, ...rest] = path.posix.normalize(decodeURIComponent(request.url)).split('/');
    const page = `<script type="importmap">${JSON.stringify({ imports })}</script>`;
    if (!root) return reply.setHeader('content-type', 'text/html').end(page);
    if (!Object.hasOwn(roots, root)) return reply.writeHead(404).end();
    if (request.url.endsWith('.js')) reply.setHeader('content-type', 'text/javascript');
    fs.readFile(path.join(roots[root], ...rest), (error, data) => (error ? reply.writeHead(404).end() : reply.end(data)));
  });
  await new Promise(ready => server.listen(0, '127.0.0.1', ready));
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execSync('command -v chromium').toString().trim(),
    args: ['--disable-background-networking', '--use-gl=angle', '--use-angle=gl-egl', '--ignore-gpu-blocklist'],
  });
  try {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    await work(page);
  } finally {
    await browser.close();
    server.close();
  }
}
