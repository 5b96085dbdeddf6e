import type { Status } from './api/app';

/**
 * How a command starts Belay's own process. `practice` is an on-demand owner of a new practice workspace, and `restore`
 * an on-demand owner that also starts if the database cannot be opened.
 */
export type LaunchMode = Status['mode'] | 'practice' | 'restore';

/** Electron's switch that carries the mode. Without it, the console opens. */
export const MODE_SWITCH = 'belay-mode';

/** Marks the lines on standard error that are meant for a person, among Chromium's own. */
export const MESSAGE_PREFIX = 'belay: ';

/** The saved task that `belay practice` runs. */
export const PRACTICE_TASK_NAME = 'Daily spend check';
