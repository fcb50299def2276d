import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { tempFolder } from '../support/sandbox';
import { writeProgram } from './processes';

export const PACKAGE = '@fixture/agent';
const VERSIONS = ['1.0.0', '1.0.1'];

/**
 * An npm registry on loopback with one package in two versions. Its program, `agent`, prints its
 * version and what `postinstall` wrote to `built.txt`. Answers with the registry's address.
 */
export async function startRegistry(postinstall: string): Promise<string> {
  const bodies = new Map<string, string | Buffer>();
  const server = createServer((request, response) => {
    const body = bodies.get(decodeURIComponent(request.url ?? ''));
    response.writeHead(body ? 200 : 404, { 'content-type': 'application/json' }).end(body ?? '{}');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });

  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const versions: Record<string, object> = {};
  for (const version of VERSIONS) {
    const manifest = {
      name: PACKAGE,
      version,
      bin: { agent: 'agent.js' },
      scripts: { postinstall: 'node postinstall.js' },
    };
    const file = `/${PACKAGE}/-/agent-${version}.tgz`;
    bodies.set(file, pack(manifest, postinstall));
    versions[version] = { ...manifest, hasInstallScript: true, dist: { tarball: address + file } };
  }
  const latest = VERSIONS.at(-1);
  bodies.set(`/${PACKAGE}`, JSON.stringify({ name: PACKAGE, 'dist-tags': { latest }, versions }));
  return address;
}

function pack(manifest: { version: string }, postinstall: string): Buffer {
  const folder = tempFolder();
  const program = `console.log('${manifest.version}', require('fs').readFileSync(__dirname + '/built.txt', 'utf8'))`;
  writeProgram(`${folder}/package/agent.js`, program, '/usr/bin/env node');
  writeFileSync(`${folder}/package/postinstall.js`, `const fs = require('fs');\n${postinstall}`);
  writeFileSync(`${folder}/package/package.json`, JSON.stringify(manifest));
  return execFileSync('tar', ['-czf', '-', 'package'], { cwd: folder });
}
