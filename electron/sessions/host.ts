import type { Profile } from '#shared/profile';
import type { Cookie } from '#shared/sign-in-state';
import { findBrowser, type InstalledBrowser } from '../browser/discover';
import { openLocalBrowser } from '../browser/launch';
import type { OpenOptions, ProfileBrowser } from '../browser/profile-browser';
import type { Fleet } from '../profiles/fleet';
import { claimFolder } from './profile-folder';
import { adoptSignIn, hasPendingAdoption, selectCookiesToRestore, SENTINEL_COOKIE } from './sign-in-window/handover';

export interface HostRequest extends Pick<OpenOptions, 'proxyUrl' | 'headed' | 'cookies' | 'certificates' | 'hooks'> {
  profile: Profile;
  /** Leaves the cookies in the directory, session ones too, for a sign-in window. Only on this machine. */
  preparesSignInWindow?: boolean;
}

export interface Hosted {
  browser: ProfileBrowser;
  /** `new`: the browser holds no site storage of the profile yet. `lost`: what it held is missing or damaged. */
  storageState: 'new' | 'present' | 'lost';
  /** The vault has just received what a sign-in window left in the directory. */
  hasAdoptedSignIn?: boolean;
  /** Call it when the browser has ended. */
  release?: () => Promise<void>;
  /** What a run's history should say about this browser. */
  notes: string[];
}

/** Where a profile's browser runs. On every host, its only way out is the gateway at `proxyUrl`. */
export interface BrowserHost {
  open(request: HostRequest, signal: AbortSignal): Promise<Hosted>;
}

/** Returns the browser at `chosen`, or else an installed one of the product that made the profile. */
export function findProfileBrowser(fleet: Fleet, profileId: string, chosen: string | null): Promise<InstalledBrowser> {
  const product = fleet.profiles.browserRecord(profileId)?.product;
  return findBrowser(chosen, { product, userDataDir: fleet.profiles.folder(profileId) });
}

/** This machine. With `mayRecreate`, a profile whose folder is gone gets a new one. */
export function localHost(fleet: Fleet, chosen: string | null, mayRecreate: boolean): BrowserHost {
  return {
    async open({ profile, preparesSignInWindow, ...request }, signal) {
      const installed = await findProfileBrowser(fleet, profile.id, chosen);
      const { executable, build } = installed;
      const { path: userDataDir, empty, previousVersion } = claimFolder(fleet, profile.id, installed, mayRecreate);
      const { timezone, locale, viewport, scale } = profile;
      const launch = { ...request, userDataDir, executable, timezone, locale, viewport, scale, verifiesGateway: true };
      const directory = await fleet.directories.open(userDataDir);
      let browser: ProfileBrowser | undefined;
      try {
        const isPresent = directory.state === 'present';
        const isLost = directory.state === 'damaged' || (!isPresent && !empty && fleet.signIns.isInBrowser(profile.id));
        // Stored at once, since the directory counts as present after a launch that fails too.
        if (!isPresent) fleet.signIns.markNotInBrowser(profile.id);
        const isAdopting = hasPendingAdoption(userDataDir);
        const getExtraCookies = (existing: Cookie[]): Cookie[] => [
          ...(isAdopting ? selectCookiesToRestore(userDataDir, request.cookies ?? [], existing) : []),
          SENTINEL_COOKIE,
        ];
        const handover = { cookies: isAdopting ? null : request.cookies, getExtraCookies, keepsSessionCookies: true };
        browser = await openLocalBrowser({ ...launch, ...((isAdopting || preparesSignInWindow) && handover) }, signal);
        await directory.committed;
        if (isAdopting) await adoptSignIn(fleet, profile.id, { browser, hasSiteStorage: isPresent }, signal);
        return {
          browser,
          hasAdoptedSignIn: isAdopting,
          storageState: isPresent ? 'present' : isLost ? 'lost' : 'new',
          release: directory.close,
          notes: previousVersion ? [`${build.product} was updated from ${previousVersion} to ${build.version}.`] : [],
        };
      } catch (error) {
        await browser?.close();
        // After an abort the browser may still be starting, and encryption waits for its end.
        const closed = directory.close();
        if (!signal.aborted) await closed;
        throw error;
      }
    },
  };
}
