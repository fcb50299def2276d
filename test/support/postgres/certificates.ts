import { execFile } from 'node:child_process';
import { chmod } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { openssl } from '../../../scripts/setup/programs';

/** Paths of PEM files. The server's certificate names 127.0.0.1 and not localhost. */
export interface Certificates {
  authority: string;
  /** An authority that has signed nothing. */
  stranger: string;
  server: string;
  serverKey: string;
  /** For the user `quipu`. */
  client: string;
  clientKey: string;
}

export function certificatesIn(folder: string): Certificates {
  return {
    authority: path.join(folder, 'authority.crt'),
    stranger: path.join(folder, 'stranger.crt'),
    server: path.join(folder, 'server.crt'),
    serverKey: path.join(folder, 'server.key'),
    client: path.join(folder, 'quipu.crt'),
    clientKey: path.join(folder, 'quipu.key'),
  };
}

export async function makeCertificates(folder: string): Promise<void> {
  const program = await openssl();
  const make = async (name: string, ...more: string[]): Promise<void> => {
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes'];
    const files = ['-keyout', `${name}.key`, '-out', `${name}.crt`];
    const args = ['req', '-x509', '-days', '2', '-subj', `/CN=${name}`, ...key, ...files, ...more];
    await promisify(execFile)(program, args, { cwd: folder });
    await chmod(path.join(folder, `${name}.key`), 0o600);
  };
  const signed = ['-CA', 'authority.crt', '-CAkey', 'authority.key'];
  await make('authority');
  await make('stranger');
  await make('server', ...signed, '-addext', 'subjectAltName=IP:127.0.0.1');
  await make('quipu', ...signed);
}
