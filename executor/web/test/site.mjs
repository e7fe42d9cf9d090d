// Serves the built site on this machine, well or badly, and starts Chromium.

import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { chromium } from 'playwright-core';

export const SITE = process.env.SUREFOOT_SITE;
/** Milliseconds. Far more than a busy machine needs. */
export const PATIENCE = 180_000;
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

export class Site {
  /** By a file's path, a function of the response and the file's bytes that answers in the server's place. */
  faults = {};

  async start() {
    this.server = createServer((request, response) => this.#answer(request, response)).listen(0, '127.0.0.1');
    await once(this.server, 'listening');
    const args = ['--enable-unsafe-swiftshader', '--disable-quic'];
    this.browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
    return this;
  }

  /** In a folder, as on most hosts. */
  get address() {
    return `http://127.0.0.1:${this.server.address().port}/demo/`;
  }

  async #answer(request, response) {
    const path = new URL(request.url, this.address).pathname.replace('/demo/', '') || 'index.html';
    const bytes = await readFile(join(SITE, path)).catch(() => null);
    if (!bytes) return response.writeHead(404).end();
    response.setHeader('Content-Type', TYPES[extname(path)] ?? 'application/octet-stream');
    if (this.faults[path]) this.faults[path](response, bytes);
    else response.end(bytes);
  }

  async newPage(device) {
    const page = await this.browser.newPage(device);
    page.setDefaultTimeout(PATIENCE);
    return page;
  }

  async stop() {
    await this.browser?.close();
    this.server?.closeAllConnections();
    this.server?.close();
  }
}

export const screenshotPath = name => join(SITE, '..', 'web-screenshots', `${name}.png`);
