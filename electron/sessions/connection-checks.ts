import type { Check } from '#shared/checks';
import { hostOf } from '#shared/domains';
import { messageOf } from '#shared/errors';
import type { Stop } from '#shared/stops';
import { BrowserError } from '../browser/profile-browser';
import { rethrowProgrammingError } from '../logging/programming-error';
import { parseEgress } from '../trust/egress';
import type { Session } from './session';

/** Checks, with the stop that they call for. `notes` are changes worth logging that are no cause to stop. */
export interface Findings {
  checks: Check[];
  stop: Stop | null;
  notes: string[];
}

export function finding(check: Omit<Check, 'at'>, stop: Stop | null = null, notes: string[] = []): Findings {
  return { checks: [{ ...check, at: Date.now() }], stop, notes };
}

/** The first stop wins, so pass the most specific findings first. */
export function together(...all: Findings[]): Findings {
  return {
    checks: all.flatMap(({ checks }) => checks),
    stop: all.find(({ stop }) => stop)?.stop ?? null,
    notes: all.flatMap(({ notes }) => notes),
  };
}

/** A check is unknown when its probe fails, but not when the browser or the run is gone. */
export function rethrowIfFatal(error: unknown, signal: AbortSignal): void {
  signal.throwIfAborted();
  rethrowProgrammingError(error);
  if (error instanceof BrowserError && error.fault === 'browser_died') throw error;
}

// Chromium answers with ICU's name for a zone, which for some is an older one.
export const canonicalZone = (timeZone: string): string =>
  new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;

async function checkProfile(session: Session, signal: AbortSignal): Promise<Findings> {
  const { profile, headed } = session.plan;
  const seen = await session.browser.environment(signal);
  // A real window is the operator's to resize.
  const describe = ({ timezone, locale, viewport }: typeof seen): string =>
    [profile.id, timezone, locale, ...(headed ? [] : [`${viewport.width}×${viewport.height}`])].join(' · ');
  const sameZone =
    seen.timezone === profile.timezone || canonicalZone(seen.timezone) === canonicalZone(profile.timezone);
  const expected = describe(profile);
  const observed = describe({ ...seen, timezone: sameZone ? profile.timezone : seen.timezone });
  if (observed !== expected) {
    return finding(
      { name: 'profile', state: 'mismatch', expected, observed },
      { reason: 'profile_mismatch', detail: `Pages see ${observed}, not ${expected}.` },
    );
  }
  return finding({ name: 'profile', state: 'verified', expected, observed }, null, session.notes);
}

/** After a slow failure, asking again would only double the wait. */
const QUICK_FAILURE = 10_000;

async function askEcho(
  session: Session,
  signal: AbortSignal,
): Promise<{ ip: string; country: string } | { problem: string }> {
  const started = Date.now();
  let problem = '';
  // Proxies drop a connection now and then, and a stop here holds back every run behind this proxy.
  for (const [tries, url] of [...session.echoUrls, ...session.echoUrls].entries()) {
    if (tries >= session.echoUrls.length && Date.now() - started > QUICK_FAILURE) break;
    try {
      const { status, body } = await session.browser.probeUrl(url, signal);
      const egress = status === 200 ? parseEgress(body) : null;
      if (egress) return egress;
      problem = `${hostOf(url)} answered ${status} without an address and a country.`;
    } catch (error) {
      rethrowIfFatal(error, signal);
      const failure = session.gateway.lastFailure;
      problem =
        failure && failure.at >= started ? failure.message : `${hostOf(url)} could not be reached: ${messageOf(error)}`;
    }
  }
  return { problem };
}

export async function checkProxy(
  session: Session,
  wantedRegion: string | undefined,
  signal: AbortSignal,
): Promise<Findings> {
  const { fleet } = session.plan;
  const profile = fleet.profiles.get(session.plan.profile.id);
  const region = wantedRegion ?? profile.region;
  if (profile.proxy === 'direct' && !region)
    return finding({ name: 'proxy', state: 'verified', expected: 'direct', observed: 'direct' });
  const pin = profile.proxy === 'direct' ? null : profile.proxy.pinned_ip;
  const expected = [region ?? 'any country', pin].filter(Boolean).join(' · ');
  const egress = await askEcho(session, signal);
  if ('problem' in egress)
    return finding(
      { name: 'proxy', state: 'unknown', expected, observed: null },
      { reason: 'proxy_unverified', detail: egress.problem },
    );
  const observed = `${egress.country} · ${egress.ip}`;
  if ((region && egress.country !== region) || (pin && egress.ip !== pin)) {
    return finding(
      { name: 'proxy', state: 'mismatch', expected, observed },
      { reason: 'proxy_region_mismatch', detail: `The proxy leaves from ${observed}, not ${expected}.` },
    );
  }
  const record = fleet.profiles.browserRecord(profile.id);
  const moved = record && record.exit_ip !== egress.ip;
  if (moved) fleet.profiles.saveBrowserRecord(profile.id, { ...record, exit_ip: egress.ip });
  const notes = moved && record.exit_ip ? [`The exit address changed from ${record.exit_ip} to ${egress.ip}.`] : [];
  return finding({ name: 'proxy', state: 'verified', expected, observed }, null, notes);
}

/** The two checks that come before any request to the site. Only their success lets such requests go. */
export async function verifyConnection(
  session: Session,
  region: string | undefined,
  signal: AbortSignal,
): Promise<Findings> {
  const findings = together(
    ...(await Promise.all([checkProfile(session, signal), checkProxy(session, region, signal)])),
  );
  if (!findings.stop) session.trust();
  return findings;
}
