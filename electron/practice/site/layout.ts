import type { Point } from '#shared/action';

const inRow =
  (x: number) =>
  (row: number): Point => ({ x, y: 217 + row * 56 });

/**
 * The centres of the site's controls, in CSS pixels at 1440x900, for scripts that cannot see.
 * The stylesheet gives each a fixed size, so fonts do not move them. Rows count from 0.
 */
export const LAYOUT = {
  navigation: {
    overview: { x: 116, y: 100 },
    campaigns: { x: 116, y: 144 },
    billing: { x: 116, y: 188 },
    settings: { x: 116, y: 232 },
    signOut: { x: 1356, y: 32 },
  },
  dashboard: { refresh: { x: 1348, y: 108 } },
  /** `pause` is Resume on a campaign that is paused. */
  campaigns: { pause: inRow(1120), editBudget: inRow(1228), delete: inRow(1336) },
  budget: { amount: { x: 488, y: 212 }, save: { x: 488, y: 268 } },
  billing: { download: inRow(1308) },
  settings: { currentPassword: { x: 488, y: 212 }, newPassword: { x: 488, y: 292 }, save: { x: 488, y: 348 } },
  login: { username: { x: 720, y: 348 }, password: { x: 720, y: 428 }, submit: { x: 720, y: 484 } },
  twoStep: { code: { x: 720, y: 348 }, submit: { x: 720, y: 404 } },
} as const;
