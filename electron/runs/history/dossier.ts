import { hash } from 'node:crypto';
import { BelayError } from '#shared/errors';
import type { Link, Sha256 } from '#shared/history/records';
import type { Write } from '#shared/ledger';
import type { Run } from '#shared/run';
import type { Store } from '../../store/store';

export const sha256: Sha256 = (text) => hash('sha256', text);

/** An export's first record. */
export interface Heading {
  seq: 1;
  type: 'export_began';
  version: number;
  at: number;
  time_zone: string;
  of: 'run' | 'account';
  account_label: string | null;
  profile_id: string;
  from: string | null;
  to: string | null;
}

/** What an export holds, in either format. The runs' events are read as they are written out. */
export interface Dossier {
  heading: { event: Heading; link: Link };
  writes: { event: Write; link: Link }[];
  runs: Run[];
  /** Collects the hashes of the screenshots that turn out to be damaged or missing. */
  lostScreenshots: Set<string>;
}

/** A run's events exactly as they were hashed, up to where the run stood when the export began. */
export function linksOf({ database }: Store, run: Run): Link[] {
  const sql = 'SELECT run_id AS chain, hash, body FROM events WHERE run_id = ? AND seq <= ? ORDER BY seq';
  const links = database.all<Link>(sql, run.id, run.seq);
  if (links.length === 0) throw new BelayError('conflict', `${run.id} was removed during the export. Export again.`);
  return links;
}
