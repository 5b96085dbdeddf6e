import { isDeepStrictEqual } from 'node:util';
import { BelayError } from '#shared/errors';
import { getCoverageKey, type RequestRule } from '#shared/request-rule';
import { identitySources, Site } from '#shared/site';
import { validate } from '#shared/validate';
import { edit } from './draft';
import type { AccountRecord, Records } from './records';

const MAX_AUTOMATIC_RULES = 500;
/** As the `Site` schema allows. */
const MAX_REQUEST_RULES = 2000;

export class Sites {
  constructor(private readonly records: Records) {}

  get(id: string): Site {
    return this.records.get('sites', id);
  }

  find(id: string): Site | undefined {
    return this.records.find('sites', id);
  }

  list(): Site[] {
    return this.records.all('sites').toSorted((a, b) => a.id.localeCompare(b.id));
  }

  accountsOn(id: string): AccountRecord[] {
    const group = (): Map<string, AccountRecord[]> =>
      Map.groupBy(this.records.all('accounts'), (account) => account.site_id);
    return this.records.derived('accounts by site', ['accounts'], group).get(id) ?? [];
  }

  save(input: Site): Site {
    const { $schema: _schema, ...site } = validate(Site, input, 'Site');
    edit(this.records, (draft) => {
      const old = draft.find('sites', site.id);
      draft.put('sites', site.id, site);
      if (old && !isDeepStrictEqual(identitySources(old), identitySources(site)))
        for (const { key } of this.accountsOn(site.id)) draft.forgetChecks(key, 'account');
    });
    return site;
  }

  /** Replaces the rule that covers the same requests, if there is one. */
  addRule(siteId: string, rule: RequestRule): Site {
    const site = this.get(siteId);
    const others = site.requests.filter((other) => getCoverageKey(other) !== getCoverageKey(rule));
    return this.save({ ...site, requests: [rule, ...others] });
  }

  /** Stores a rule that no person asked for. A task on public pages may have no site to store it in. */
  addAutomaticRule(siteId: string, rule: RequestRule): void {
    const site = this.find(siteId);
    if (!site || site.requests.filter(({ automatic }) => automatic).length >= MAX_AUTOMATIC_RULES) return;
    if (
      site.requests.length < MAX_REQUEST_RULES &&
      !site.requests.some((other) => getCoverageKey(other) === getCoverageKey(rule))
    )
      this.save({ ...site, requests: [...site.requests, rule] });
  }

  delete(id: string): void {
    const { length } = this.accountsOn(this.get(id).id);
    if (length > 0) throw new BelayError('conflict', `"${id}" still has accounts (${length}). Delete those first.`);
    edit(this.records, (draft) => draft.put('sites', id, null));
  }
}
