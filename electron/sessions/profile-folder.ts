import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { InstalledBrowser } from '../browser/discover';
import type { Fleet } from '../profiles/fleet';
import { Halt } from './halt';

const MARKER_FILE = 'Belay Profile';

function mismatch(expected: string, observed: string, detail: string): Halt {
  return new Halt(
    { reason: 'profile_mismatch', detail },
    { checks: [{ name: 'profile', state: 'mismatch', expected, observed, at: Date.now() }] },
  );
}

export interface ClaimedFolder {
  path: string;
  /** It holds no browser data yet. */
  empty: boolean;
  /** The browser's version last time, if that was another. */
  previousVersion: string | null;
}

/** Makes sure, before any launch, that the folder is this profile's and that this browser will not damage it. */
export function claimFolder(
  fleet: Fleet,
  profileId: string,
  { build, legacyProduct }: InstalledBrowser,
  mayRecreate: boolean,
): ClaimedFolder {
  const path = fleet.profiles.folder(profileId);
  const markerPath = join(path, MARKER_FILE);
  const record = fleet.profiles.browserRecord(profileId);
  const empty = !existsSync(path);
  if (record && empty && !mayRecreate) {
    throw mismatch(
      'its folder',
      'no folder',
      `The folder of ${profileId} is gone. Opening the profile makes a new one from its saved sign-in.`,
    );
  }
  if (record && !empty) {
    if (!existsSync(markerPath) || readFileSync(markerPath, 'utf8') !== record.marker) {
      throw mismatch(
        'its folder',
        'another folder',
        `${path} is not the folder of ${profileId}. Put the right one back, or move this one away.`,
      );
    }
    if (record.product !== build.product && record.product !== legacyProduct) {
      const detail = `${profileId} was made with ${record.product}. Opening it with ${build.product} could sign it out. Install ${record.product}, or set browser.path to it.`;
      throw mismatch(record.product, build.product, detail);
    }
  }
  const marker = record?.marker ?? randomUUID();
  if (!record || empty) {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    writeFileSync(markerPath, marker);
  }
  if (record?.version !== build.version || record.product !== build.product || empty) {
    fleet.profiles.saveBrowserRecord(profileId, {
      marker,
      ...build,
      exit_ip: record?.exit_ip ?? null,
    });
  }
  return { path, empty, previousVersion: record && record.version !== build.version ? record.version : null };
}
