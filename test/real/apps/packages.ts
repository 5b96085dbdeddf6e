import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';

/** dpkg runs this program before a package starts a service. Exit code 101 forbids the start. */
const SERVICE_POLICY = '/usr/sbin/policy-rc.d';

const isInstalled = (name) =>
  spawnSync('dpkg-query', ['--show', '--showformat=${db:Status-Status}', name], { encoding: 'utf8' }).stdout ===
  'installed';

/** Installs the Debian packages that are missing, or throws an error with the install command. */
export function requirePackages(...names) {
  const missing = names.filter((name) => !isInstalled(name));
  if (missing.length === 0) return;
  const install = ['install', '--yes', '--no-install-recommends', ...missing];
  if (!existsSync('/etc/debian_version') || process.getuid() !== 0)
    throw new Error(`These tests need Debian packages. On Debian, run as root: apt-get ${install.join(' ')}`);
  const needsPolicyFile = !existsSync(SERVICE_POLICY);
  if (needsPolicyFile) writeFileSync(SERVICE_POLICY, '#!/bin/sh\nexit 101\n', { mode: 0o755 });
  try {
    const options = { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
    execFileSync('apt-get', ['update'], options);
    execFileSync('apt-get', install, options);
  } finally {
    if (needsPolicyFile) rmSync(SERVICE_POLICY);
  }
}
