import type { Command } from 'commander';
import type { InputOf } from '#shared/api/index';
import { EXIT, type Session } from '../session';
import { table } from '../terminal';
import { readValue } from './config';

interface AddOptions {
  capacity?: number;
  project?: string;
  username?: string;
  tunnel?: string | true;
  baseUrl?: string;
}

export function addHostCommands(program: Command, session: Session): void {
  const hosts = program.command('host').description('remote browser hosts');

  hosts
    .command('add <name> <kind> [address...]')
    .description('add or replace a playwright, cdp, browserbase or testmu host; type or pipe its key or addresses')
    .option('--capacity <browsers>', 'browsers at once on each server', Number)
    .option('--project <id>', 'the Browserbase project')
    .option('--username <name>', 'the TestMu AI user')
    .option('--tunnel [name]', 'attach a running TestMu AI tunnel')
    .option('--base-url <url>', 'in place of the vendor’s own')
    .action(async (name: string, kind: string, addresses: string[], { baseUrl, ...options }: AddOptions) => {
      const { HostKind } = await import('#shared/hosts');
      (await import('#shared/validate')).validate(HostKind, kind, 'The kind');
      const given: Record<string, unknown> = { name, kind, ...options, base_url: baseUrl };
      if (addresses.length > 0) given.endpoints = addresses;
      if (kind === 'browserbase' || kind === 'testmu') given.key = await readValue('the key');
      else given.endpoints ??= (await readValue('the addresses')).split(/\s+/);
      const host = await session.call('hosts.save', { host: given } as InputOf<'hosts.save'>);
      session.print({ host }, `Saved the host ${name}. Try it with "belay host check ${name}".`);
    });

  hosts
    .command('list')
    .description('list the hosts')
    .action(async () => {
      const listed = await session.call('hosts.list', {});
      const rows = listed.map(({ name, kind, servers, capacity, in_use }) => [
        name,
        kind,
        `${in_use} of ${capacity * servers.length}`,
        servers.join(' '),
      ]);
      const none = 'No hosts yet. Add one with "belay host add NAME KIND".';
      session.print({ hosts: listed }, table(['HOST', 'KIND', 'IN USE', 'SERVERS'], rows, none));
    });

  hosts
    .command('check <name>')
    .description('open and release an empty browser on each server')
    .action(async (name: string) => {
      const checks = await session.call('hosts.check', { name });
      if (checks.some(({ ok }) => !ok)) session.status = EXIT.failure;
      const rows = checks.map(({ server, ok, detail }) => [server, ok ? 'ok' : 'failed', detail]);
      session.print({ checks }, table([], rows));
    });

  hosts
    .command('remove <name>')
    .description('forget a host and its keys')
    .action(async (name: string) => {
      await session.call('hosts.remove', { name });
      session.print({ removed: name }, `Removed the host ${name}.`);
    });
}
