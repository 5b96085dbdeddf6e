import { BrowserError } from '../profile-browser';

const POLICY_ADVICE = 'Ask your administrator, or set browser.path to a browser that is not managed.';

export function createDirectoryOverrideError(): BrowserError {
  return new BrowserError(
    'no_browser',
    `The browser ignored the profile’s directory and chose another, as the UserDataDir policy makes it do. Belay did not use that directory. ${POLICY_ADVICE}`,
  );
}

export function createProxyOverrideError(): BrowserError {
  return new BrowserError(
    'no_browser',
    `The browser ignored Belay’s proxy setting, as a proxy policy makes it do, so no site was opened. ${POLICY_ADVICE}`,
  );
}

export function createDirectoryAccessError(directory: string): BrowserError {
  return new BrowserError(
    'no_browser',
    `The browser may not write to ${directory}. A browser installed as a snap cannot use hidden directories, or those outside the home directory. Install Chrome or Edge from its .deb or .rpm package, or move Belay’s data to a directory such as ~/Belay and set BELAY_DATA_DIR to it.`,
  );
}

/** Explains why a browser did not start, from its `output`. `isInUse`: another browser has `directory` open. */
export function explainLaunchFailure(output: string, directory: string, isInUse: boolean): BrowserError {
  const policyRefusal =
    /(?:DevTools remote debugging|Headless mode|Chrome for Testing) is disallowed by the system admin/;
  const [refusal] = policyRefusal.exec(output) ?? [];
  if (refusal) return new BrowserError('no_browser', `A policy stops the browser: "${refusal}". ${POLICY_ADVICE}`);
  if (/SingletonLock.*(Permission denied|Read-only file system)/.test(output))
    return createDirectoryAccessError(directory);
  if (isInUse)
    return new BrowserError('profile_in_use', 'Another browser has this profile open. Close it and try again.');
  // No browser has `directory` open, so these are about another directory.
  if (/existing browser session|SingletonLock: File exists|requires a non-default data directory/.test(output))
    return createDirectoryOverrideError();
  if (/No usable sandbox|sandboxing failed/.test(output)) {
    const advice = 'Allow unprivileged user namespaces, or install the browser from its system package.';
    return new BrowserError('no_browser', `The browser could not start its sandbox. ${advice}`);
  }
  if (/Missing X server|XServer/.test(output))
    return new BrowserError('no_browser', 'There is no display to open a browser window on.');
  return new BrowserError('browser_died', `The browser did not start: ${output.split('\n')[0]}`);
}
