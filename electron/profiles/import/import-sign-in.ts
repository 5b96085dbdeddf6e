import type { OutputOf, ParsedInputOf } from '#shared/api/index';
import { parseSignInState } from '../cookies';
import type { Fleet } from '../fleet';
import { decodeSource, readSource } from '../source';
import { listOrigins } from '../storage-state';

/** Adds the cookies and site storage of a file to a closed profile's sign-in. */
export async function importSignIn(
  { records, signIns }: Fleet,
  { profile_id, source }: ParsedInputOf<'cookies.import'>,
): Promise<OutputOf<'cookies.import'>> {
  const text = await decodeSource(await readSource(source), source);
  const profile = records.get('profiles', profile_id);
  const [siteId, otherSiteId] = new Set(records.accountsOf(profile).map(({ site_id }) => site_id));
  const siteUrl = siteId && !otherSiteId ? records.get('sites', siteId).home : undefined;
  const { state, expired, errors } = parseSignInState(text, Date.now(), siteUrl);
  // An open browser would save its own cookies over these.
  records.refuseWhileOpen([profile.id]);
  const origins = listOrigins(state);
  if (state.cookies.length + origins.length > 0) signIns.importState(profile.id, state);
  const domains = [...new Set(state.cookies.map(({ domain }) => domain.replace(/^\./, '')))];
  return { imported: state.cookies.length, expired, domains, origins, errors };
}
