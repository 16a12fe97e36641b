import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const RINGSTORE = fileURLToPath(new URL('../ringstore', import.meta.url));

/** Nodes on this machine, in a temporary directory. */
export class LocalCluster {
  env = { ...process.env };

  async up(...options) {
    this.dir = await mkdtemp(join(tmpdir(), 'ringstore-page-'));
    const { host } = JSON.parse(await this.local('up', '--json', '--base-port', process.env.BASE_PORT, ...options));
    const [name, port] = host.split(',')[0].split(':');
    this.env.RINGSTORE_HOST = host;
    /** Where node1 serves HTTP. */
    this.http = `${name}:${Number(port) + 100}`;
  }

  async run(...words) {
    return (await promisify(execFile)(RINGSTORE, words, { env: this.env })).stdout;
  }

  local(...words) {
    return this.run('local', ...words, '--dir', this.dir);
  }

  async destroy() {
    await this.local('destroy', '--yes');
    await rm(this.dir, { recursive: true, force: true });
  }
}
