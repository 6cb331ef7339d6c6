import { readFileSync } from 'node:fs';
import type { ConnectionOptions } from 'node:tls';
import type { Settings } from '../options.ts';

/** The client's TLS settings, for the connections that Node makes. */
export function tlsOptions({ config = {} }: Settings): ConnectionOptions {
  const read = (path: string | undefined): Buffer | undefined => (path ? readFileSync(path) : undefined);
  return {
    ca: read(config.tlsTrustCertsFilePath),
    cert: read(config.tlsCertificateFilePath),
    key: read(config.tlsPrivateKeyFilePath),
    rejectUnauthorized: !config.tlsAllowInsecureConnection,
    ...(config.tlsValidateHostname === false && { checkServerIdentity: () => undefined }),
  };
}
