import path from 'node:path';

const WINDOWS_PRODUCTS: [pattern: RegExp, product: string][] = [
  [/\\msedge\.exe$/i, 'Edge'],
  [/\\chromium\\application\\[^\\]+$|\\chromium\.exe$/i, 'Chromium'],
  [/\\chrome\.exe$/i, 'Chrome'],
];

const VERSION_OUTPUT_PRODUCTS: [pattern: RegExp, product: string][] = [
  [/^Microsoft Edge\b/m, 'Edge'],
  [/^Google Chrome for Testing\b/m, 'Chrome for Testing'],
  [/\bChromium\b/i, 'Chromium'],
  [/chrome/i, 'Chrome'],
];

/** `description` is the output of `--version` or, on Windows, the path of the executable. */
export function identifyProduct(description: string, platform: NodeJS.Platform): string | undefined {
  const products = platform === 'win32' ? WINDOWS_PRODUCTS : VERSION_OUTPUT_PRODUCTS;
  return products.find(([pattern]) => pattern.test(description))?.[1];
}

/** The product that a profile's record has for this browser if it was written before format 4. */
export function identifyLegacyProduct(description: string): string {
  return /edge/i.test(description) ? 'Edge' : /chromium/i.test(description) ? 'Chromium' : 'Chrome';
}

/** A snap may use the home directory except its top-level hidden entries, and removable media. */
export function isAccessibleToSnap(directory: string, homeDirectory: string): boolean {
  const relativePath = path.posix.relative(homeDirectory, directory);
  if (relativePath.startsWith('../')) return /^\/(media|run\/media|mnt)\//.test(directory);
  return !relativePath.startsWith('.');
}
