import { isDeepStrictEqual } from 'node:util';
import { count } from '#shared/count';
import { BelayError } from '#shared/errors';
import type { Site } from '#shared/site';
import { foldName } from '#shared/util/fold-name';
import type { AccountRecord, Records } from '../records';
import { findSitesByUrl } from '../site-lookup';
import type { TableRow } from '../tables/read-table';
import { parseName } from '../values';
import type { Column } from './columns';
import type { ExportFormat } from './password-managers';
import { createRowReader, type ImportRow } from './rows';

const MAX_TITLE_LENGTH = 100;
const createLoginKey = (siteId: string, username: string): string => `${siteId}\n${username.toLowerCase()}`;

/**
 * Reads a password manager's entries, which name no profile. An entry updates the accounts that have its site and
 * username. Without such an account it becomes a new profile if `createsProfiles`, and is skipped otherwise.
 */
export class LoginRowReader {
  readonly #skipped = { inactive: 0, otherSite: 0, noAccount: 0 };
  readonly #sites: Site[];
  readonly #accountsByLogin: Map<string, AccountRecord[]>;
  readonly #rowsByLogin = new Map<string, ImportRow>();
  readonly #profileIds: Set<string>;
  readonly #readRow: (row: TableRow) => ImportRow;

  constructor(
    records: Records,
    private readonly columns: Column[],
    private readonly format: ExportFormat,
    private readonly createsProfiles: boolean,
  ) {
    this.#sites = records.all('sites');
    this.#profileIds = new Set(records.table('profiles').keys());
    this.#accountsByLogin = Map.groupBy(records.all('accounts'), (account) =>
      createLoginKey(account.site_id, account.username ?? account.label),
    );
    const resolvedColumns = columns.map((column): Column =>
      ['id', 'site', 'username', 'password'].includes(column.role) ? { ...column, role: 'ignore' } : column,
    );
    this.#readRow = createRowReader([{ name: 'id', role: 'id' }, ...resolvedColumns], this.#sites);
  }

  readRows(tableRow: TableRow): ImportRow[] {
    const { cells, rawCells, problem } = tableRow;
    if (problem) throw new BelayError('bad_input', problem);
    const getIndex = (role: Column['role']): number => this.columns.findIndex((column) => column.role === role);
    const getCell = (foldedName: string): string =>
      cells[this.columns.findIndex(({ name }) => foldName(name) === foldedName)] ?? '';
    if (this.format.inactiveMarkers?.split(' ').some((name) => !/^(false|no|0|)$/i.test(getCell(name))))
      return this.#skip('inactive');
    const site = this.#findSite(cells[getIndex('site')] ?? '');
    if (!site) return this.#skip('otherSite');
    const username = cells[getIndex('username')] ?? '';
    const loginKey = createLoginKey(site.id, username);
    const accounts = this.#accountsByLogin.get(loginKey) ?? [];
    if (!username || (accounts.length === 0 && !this.createsProfiles)) return this.#skip('noAccount');

    const parsed = this.#readRow({ ...tableRow, cells: [site.id, ...cells] });
    const password = rawCells[getIndex('password')] || undefined;
    const login = { ...parsed, account: { ...parsed.account, site_id: site.id, username, password } };
    const earlier = this.#rowsByLogin.get(loginKey);
    if (earlier) {
      if (isDeepStrictEqual([earlier.account?.password, earlier.account?.totp], [password, login.account.totp]))
        return [];
      throw new BelayError(
        'bad_input',
        `Row ${earlier.row} has the same site and username, with another password or TOTP key. Remove the outdated entry.`,
      );
    }
    this.#rowsByLogin.set(loginKey, login);
    if (accounts.length === 0) {
      const id = this.#createProfileId(cells[getIndex('id')] || site.id, username);
      return [{ ...login, profile: { ...parsed.profile, id } }];
    }
    return accounts.map(({ profile_id, label }) => ({
      ...login,
      profile: { ...parsed.profile, id: profile_id },
      account: { ...login.account, label },
    }));
  }

  /** One sentence for each reason for which entries were skipped. */
  getSkipNotes(): string[] {
    const reasons = {
      inactive: 'archived or deleted',
      otherSite: 'not a login for one of your sites. Add a site first to import its logins',
      noAccount: `no account has that site and username${this.createsProfiles ? '' : '. To create a profile for each, give a proxy for new profiles (--proxy)'}`,
    };
    return (Object.keys(reasons) as (keyof typeof reasons)[])
      .filter((reason) => this.#skipped[reason] > 0)
      .map((reason) => `Skipped ${count(this.#skipped[reason], 'entry', 'entries')}: ${reasons[reason]}.`);
  }

  #skip(reason: 'inactive' | 'otherSite' | 'noAccount'): [] {
    this.#skipped[reason]++;
    return [];
  }

  /** `urls` is one URL or a list. An app's `android://` URL names no web site. */
  #findSite(urls: string): Site | undefined {
    const webUrls = urls.split(/[,\s]+/, 100).filter((url) => /^https?:\/\/|^[\p{L}\p{N}.-]+(:\d+)?(\/|$)/iu.test(url));
    const [site, other] = new Set(webUrls.flatMap((url) => findSitesByUrl(url, this.#sites)));
    if (site && other)
      throw new BelayError(
        'bad_input',
        `Its URL could be the site ${site.id} or ${other.id}. Add "id" and "site" columns.`,
      );
    return site;
  }

  /** An entry never joins an existing profile by its title: that would put two logins in one browser. */
  #createProfileId(title: string, username: string): string {
    const shortTitle = parseName('title', title.slice(0, MAX_TITLE_LENGTH));
    let id = shortTitle;
    for (let attempt = 1; this.#profileIds.has(id); attempt++)
      id = parseName('title', `${shortTitle} (${username.slice(0, 80)}) ${attempt > 1 ? attempt : ''}`);
    this.#profileIds.add(id);
    return id;
  }
}
