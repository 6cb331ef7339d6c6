import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { download, requirePrograms } from '@redeliver/brokers/internal';

/** The folder of a conda-forge environment, which is downloaded on first use. */
export async function conda(name: string, packages: readonly string[]) {
  requirePrograms(`Installing ${name}`, ['micromamba']);
  return join(await download(name, { conda: packages }), 'env');
}

/** With credentials in the environment, no AWS client looks for real ones. */
export const DUMMY_AWS = {
  AWS_ACCESS_KEY_ID: 'test',
  AWS_SECRET_ACCESS_KEY: 'test',
  AWS_EC2_METADATA_DISABLED: 'true',
};

/** Starts moto, a second implementation of SQS that also has SNS, KMS and IAM, on a free loopback port. */
export async function startMoto() {
  const python = join(await conda('moto', ['moto=5.1.22', 'python=3.12']), 'bin', 'python');
  const server = fileURLToPath(new URL('moto_server.py', import.meta.url));
  // The shell ends it when its input closes, which happens however this process ends.
  const script = '("$0" "$1" || echo "moto ended" >&2) & read -r _; kill 0';
  const env = { PATH: process.env.PATH, ...DUMMY_AWS };
  const shell = spawn('/bin/sh', ['-c', script, python, server], {
    env,
    detached: true,
    stdio: ['pipe', 'ignore', 'pipe'],
  });

  const endpoint = await new Promise<string>((resolve, reject) => {
    let output = '';
    shell.stderr.on('data', function read(chunk) {
      output += chunk;
      const [address] = /http:\/\/127\.0\.0\.1:\d+(?=\s)/.exec(output) ?? [];
      if (output.includes('moto ended')) reject(new Error(`moto did not start:\n${output}`));
      if (!address) return;
      shell.stderr.off('data', read).resume();
      resolve(address);
    });
  });
  return {
    endpoint,
    url: `sqs://test:test@us-east-1?endpoint=${endpoint}`,
    async stop() {
      shell.stdin.end();
      await once(shell, 'exit');
    },
  };
}

/** One call of a service that takes a form and answers in XML, such as SNS or IAM. It returns a reader of its fields. */
export async function query(endpoint: string, service: string, parameters: Record<string, string>) {
  // moto tells the service and the region by the signature.
  const authorization = `AWS4-HMAC-SHA256 Credential=test/20250101/us-east-1/${service}/aws4_request, SignedHeaders=host, Signature=0`;
  const answer = await fetch(endpoint, {
    method: 'POST',
    headers: { authorization },
    body: new URLSearchParams(parameters),
  });
  const xml = await answer.text();
  if (!answer.ok) throw new Error(xml);
  return (field: string) => new RegExp(`<${field}>([^<]*)`).exec(xml)?.[1] as string;
}
