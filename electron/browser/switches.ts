import path from 'node:path';
import type { BrowserBuild, OpenOptions } from './profile-browser';

/** Room for the tab strip and the address bar, so that a window shows the whole viewport. */
const WINDOW_FRAME_HEIGHT = 140;

/** Requests and sign-ins that the browser makes for itself, and behaviour that is faulty on one system. */
const DISABLED_FEATURES = [
  'AimEnabled',
  'AutofillServerCommunication',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PreconnectToSearch',
  'Translate',
  // Edge would sign a new profile in as the Windows user.
  'msForceBrowserSignIn',
  'msImplicitSignin',
  // On macOS, Edge would register this instance as the version to open.
  'msEdgeUpdateLaunchServicesPreferredVersion',
  // On Windows, connections fail now and then with ERR_NO_BUFFER_SPACE.
  'TcpPortRandomizationWin',
];

const DISABLED_UNDER_AUTOMATION = [
  // Processes that cost memory and show nothing of the page.
  'SpareRendererForSitePerProcess',
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'InitialWebUI',
  'WebUIReloadButton',
  'PreloadTopChromeWebUI',
  // Behaviour that breaks request interception or input.
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'PaintHolding',
];

const ENABLED_FEATURES = ['SkipListAccountsWithoutGaiaCookies'];

const ENABLED_UNDER_AUTOMATION = [
  'CDPScreenshotNewSurface',
  // On Linux the network service has no sandbox to lose, and a process of its own costs memory and time per request.
  ...(process.platform === 'linux' ? ['NetworkServiceInProcess2'] : []),
];

const COMMON_SWITCHES = [
  '--profile-directory=Default',
  '--no-first-run',
  '--no-default-browser-check',
  '--no-service-autorun',
  '--hide-crash-restore-bubble',
  '--disable-search-engine-choice-screen',
  '--disable-field-trial-config',
  '--disable-background-mode',
  '--disable-background-networking',
  '--disable-breakpad',
  '--disable-component-extensions-with-background-pages',
  '--disable-component-update',
  '--disable-default-apps',
  '--disable-dev-shm-usage',
  '--disable-extensions',
  '--disable-sync',
  '--metrics-recording-only',
  '--optimization-guide-performance-class=8',
  `--disk-cache-size=${32 * 1024 * 1024}`,
  // Local storage is committed 1 s after a change. By default that takes 5 s, and longer under a rate limit.
  '--enable-aggressive-domstorage-flushing',
  // Nothing goes around the proxy.
  '--proxy-bypass-list=<-loopback>',
  '--disable-quic',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  // On Windows a relaunch would be another process, without the debugging pipe.
  '--edge-skip-compat-layer-relaunch',
  '--do-not-de-elevate',
  // On macOS each launch of Edge would start its updater.
  '--disable-edgeupdater',
  '--disable-updater-scheduler',
  // The profiler of Chrome for Testing crashes it on Windows.
  '--disable-stack-profiler',
];

const AUTOMATION_SWITCHES = [
  '--remote-debugging-pipe',
  // No tab is opened or restored before Belay has verified which directory the browser uses.
  '--no-startup-window',
  // A tab behaves the same whether or not anybody looks at it.
  '--allow-pre-commit-input',
  '--disable-back-forward-cache',
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
  '--disable-hang-monitor',
  '--disable-popup-blocking',
  '--disable-prompt-on-repost',
  '--disable-smooth-scrolling',
  '--deny-permission-prompts',
  '--force-color-profile=srgb',
  // The notice of Chrome for Testing would take height from the viewport.
  '--disable-infobars',
];

/** Makes Chromium keep session cookies at exit and load them at start. `removeTraces` leaves it no tab to restore. */
const KEEP_SESSION_COOKIES = '--restore-last-session';

type CommonOptions = Pick<OpenOptions, 'userDataDir' | 'proxyUrl' | 'locale' | 'viewport'>;

function getCommonSwitches(options: CommonOptions, isRoot: boolean): string[] {
  const proxy = new URL(options.proxyUrl);
  const { width, height } = options.viewport;
  return [
    ...COMMON_SWITCHES,
    `--user-data-dir=${options.userDataDir}`,
    // By default the cache can be outside the profile directory, where it would not be encrypted.
    `--disk-cache-dir=${path.join(options.userDataDir, 'Caches')}`,
    `--proxy-server=${proxy.protocol}//${proxy.host}`,
    // A policy can replace the proxy, but not these rules, under which no other host or port can be reached.
    `--host-resolver-rules=MAP ${proxy.host} ${proxy.host}, MAP * ~NOTFOUND`,
    `--lang=${options.locale}`,
    `--accept-lang=${options.locale}`,
    `--window-size=${width},${height + WINDOW_FRAME_HEIGHT}`,
    ...(isRoot ? ['--no-sandbox'] : []),
  ];
}

/** The whole command line. Playwright's own would turn off the sandbox and the system keychain. */
export function switchesFor(
  options: CommonOptions & Pick<OpenOptions, 'headed' | 'keepsSessionCookies'>,
  build: BrowserBuild,
  isRoot: boolean,
): string[] {
  return [
    ...getCommonSwitches(options, isRoot),
    ...AUTOMATION_SWITCHES,
    `--disable-features=${[...DISABLED_FEATURES, ...DISABLED_UNDER_AUTOMATION].join(',')}`,
    `--enable-features=${[...ENABLED_FEATURES, ...ENABLED_UNDER_AUTOMATION].join(',')}`,
    ...(options.keepsSessionCookies ? [KEEP_SESSION_COOKIES] : []),
    // A window sends this user agent by itself, and the switch would blank its detailed client hints.
    ...(options.headed ? [] : ['--headless', '--mute-audio', `--user-agent=${userAgentOf(build)}`]),
  ];
}

/** The command line of a window without a debugger, which opens `urls`. */
export function getPlainWindowSwitches(options: CommonOptions & { urls: string[] }, isRoot: boolean): string[] {
  return [
    ...getCommonSwitches(options, isRoot),
    `--disable-features=${DISABLED_FEATURES.join(',')}`,
    `--enable-features=${ENABLED_FEATURES.join(',')}`,
    KEEP_SESSION_COOKIES,
    ...options.urls,
  ];
}

const SYSTEMS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Macintosh; Intel Mac OS X 10_15_7',
  win32: 'Windows NT 10.0; Win64; x64',
};

/** What this build sends from a window. Sites end a session whose user agent changes. */
export function userAgentOf({ product, version }: BrowserBuild): string {
  const reduced = `${Number.parseInt(version, 10)}.0.0.0`;
  const system = SYSTEMS[process.platform] ?? 'X11; Linux x86_64';
  const chrome = `Mozilla/5.0 (${system}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/${reduced} Safari/537.36`;
  return product === 'Edge' ? `${chrome} Edg/${reduced}` : chrome;
}

const INHERITED = [
  /^(PATH|HOME|USER|LOGNAME|TMPDIR|LANG|LANGUAGE|LC_\w+|FONTCONFIG_\w+|CHROME_DEVEL_SANDBOX)$/,
  // The display, input methods and the keychain.
  /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XMODIFIERS|GTK_IM_MODULE|XDG_\w+|DBUS_SESSION_BUS_ADDRESS)$/,
  /^(DESKTOP_SESSION|KDE_SESSION_VERSION|KDE_FULL_SESSION|GNOME_KEYRING_CONTROL)$/,
  /^(SYSTEMROOT|SYSTEMDRIVE|WINDIR|TEMP|TMP|USERPROFILE|USERNAME|(LOCAL)?APPDATA|PROGRAM(DATA|FILES.*))$/i,
];

/** Only what a browser needs, so that no key or passphrase can reach it. */
export function browserEnvironment(): Record<string, string | undefined> {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.some((rule) => rule.test(name))));
}
