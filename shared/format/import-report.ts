import type { RowChange } from '../api/imports';
import type { OutputOf } from '../api/index';
import { count } from '../count';

/** The details of an import row's status, such as `was "acme-su"; password, region`. */
export function formatRowChange({ previous_label, changes }: RowChange): string {
  return [previous_label !== null && `was "${previous_label}"`, changes.join(', ')].filter(Boolean).join('; ');
}

export function formatSignInImport({ imported, expired, domains, origins }: OutputOf<'cookies.import'>): string {
  const formatList = (names: string[], noun: string): string =>
    names.length === 1 ? names.join() : count(names.length, noun);
  const cookies = `${count(imported, 'cookie')}${imported > 0 ? ` for ${formatList(domains, 'domain')}` : ''}`;
  const storage = origins.length > 0 ? `, and the site storage of ${formatList(origins, 'origin')}` : '';
  return `Imported ${cookies}${storage}.${expired > 0 ? ` ${count(expired)} had expired.` : ''}`;
}
