import { execFileSync } from 'node:child_process';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { requirePackages } from './packages';

/** Starts MariaDB in a server directory. It listens on a Unix socket only. */
export async function startMariaDb(directory) {
  requirePackages('mariadb-server');
  const socketPath = join(directory.path, 'mariadb.sock');
  const options = [
    '--no-defaults',
    `--datadir=${join(directory.path, 'mariadb')}`,
    `--user=${userInfo().username}`,
    '--innodb-log-file-size=8M',
    '--innodb-flush-log-at-trx-commit=0',
  ];
  execFileSync('mariadb-install-db', [...options, '--skip-test-db', '--skip-name-resolve'], { stdio: 'pipe' });
  await directory.startServer(['mariadbd', ...options, '--skip-networking', `--socket=${socketPath}`], {
    path: socketPath,
  });
  return {
    socketPath,
    /** Runs `sql` as the administrator, and returns each row as tab-separated text. */
    runQuery: (sql) =>
      execFileSync('mariadb', ['--no-defaults', `--socket=${socketPath}`, '-BNe', sql], { encoding: 'utf8' })
        .split('\n')
        .filter(Boolean),
  };
}
