import { readFileSync } from 'node:fs';
import path from 'node:path';
import { findProgram, installSystemPackages, root } from './system.mjs';

export function ensureBrowser() {
  const locations = JSON.parse(readFileSync(path.join(root, 'shared', 'browser-locations.json'), 'utf8'));
  if (process.env.BELAY_BROWSER || locations[process.platform]?.some(findProgram)) return;
  installSystemPackages(
    ['chromium', 'fonts-liberation'],
    'No browser was found.',
    'Install Google Chrome, Microsoft Edge or Chromium, or set BELAY_BROWSER to the path of one.',
  );
}
