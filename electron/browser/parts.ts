import type { CDPSession } from 'playwright-core';
import type { Changes } from './deadline';
import type { Downloads } from './downloads';
import type { Journal } from './journal';
import type { RequestGate } from './request-gate';
import type { Tabs } from './tabs';

/** What the operations on one browser share. */
export interface Parts {
  /** The browser-wide session. */
  session: CDPSession;
  tabs: Tabs;
  gate: RequestGate;
  downloads: Downloads;
  journal: Journal;
  changes: Changes;
  scale: number;
}

const STALLED_MS = 200;

/** Whether the page may be unable to answer until a person has: a dialog is open, or a request is waiting at the gate. */
export function waitsForPerson({ tabs, gate }: Parts): boolean {
  return tabs.active.dialog !== null || (gate.heldFor ?? 0) > STALLED_MS;
}
