import { posix } from 'node:path';

/**
 * Before format 4 the cache had Chromium's default location, which is outside `profileDirectory` if that is under the
 * user's configuration directory. Returns that location, or null if the cache was inside the profile directory.
 */
export function getLegacyCacheDirectory(
  profileDirectory: string,
  { platform, homeDirectory, environment }: { platform: string; homeDirectory: string; environment: NodeJS.ProcessEnv },
): string | null {
  if (platform === 'win32') return null;
  const [configurationRoot, cacheRoot] =
    platform === 'darwin'
      ? [`${homeDirectory}/Library/Application Support`, `${homeDirectory}/Library/Caches`]
      : [
          environment.XDG_CONFIG_HOME || `${homeDirectory}/.config`,
          environment.XDG_CACHE_HOME || `${homeDirectory}/.cache`,
        ];
  const relativePath = posix.relative(configurationRoot, profileDirectory);
  return relativePath === '' || relativePath.startsWith('../') ? null : posix.join(cacheRoot, relativePath);
}
