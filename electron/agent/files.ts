import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { open, writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Action } from '#shared/action';
import { BelayError, messageOf } from '#shared/errors';
import { permits } from '#shared/permissions';
import type { Download, Inspection } from '../browser/profile-browser';
import { createIn, keepDownload } from '../sessions/downloads';
import type { OperatorPrompter } from './operator-prompter';
import type { RunContext } from './run-context';

const HEAD_BYTES = 1024;
/** A capture with no `save_to` is kept in the run's history, under this prefix and its hash. */
export const KEPT_IN_HISTORY = 'attachment:';

/** The files that a run takes in and gives out. The contract names the only places for both. */
export class Files {
  readonly saved: string[];
  /** The hashes of what this attempt has saved. */
  readonly contents = new Set<string>();
  /** Resolves when finished downloads are in their place. */
  moving: Promise<void> = Promise.resolve();
  /** The last download broke off or was cancelled. */
  hasFailedDownload = false;
  onDownload: (name: string) => void = () => {};

  constructor(
    private readonly context: RunContext,
    private readonly prompter: OperatorPrompter,
  ) {
    this.saved = context.priorEvents.flatMap((event) => (event.type === 'file_saved' ? [event.path] : []));
  }

  downloadLimit(url: string, name: string): number | null {
    const { scope, journal, notices } = this.context;
    const { contract } = scope;
    if (permits(contract, 'download_file') && contract.save_to) return contract.limits.max_download_mb * 2 ** 20;
    const detail = `The download of "${name}" was cancelled: the task needs download_file and save_to for that.`;
    journal.record({ type: 'request_refused', method: 'GET', url: url.slice(0, 2000), detail });
    notices.push(detail);
    return null;
  }

  downloaded(download: Download): void {
    const { scope, journal } = this.context;
    const suggestedName = journal.redactor.text(download.suggestedName);
    this.hasFailedDownload = false;
    this.onDownload(suggestedName);
    this.moving = this.moving
      .then(async () => {
        const path = await keepDownload(scope.contract.save_to ?? '', { ...download, suggestedName });
        await this.#record(path, download.url.slice(0, 2000));
        this.context.notices.push(`The download was saved as "${basename(path)}".`);
      })
      .catch((error: unknown) =>
        this.context.abort(new BelayError('failed', `A download could not be saved: ${messageOf(error)}`)),
      );
  }

  async #record(path: string, source: string): Promise<void> {
    const hash = createHash('sha256');
    const stream = createReadStream(path);
    for await (const chunk of stream) hash.update(chunk as Buffer);
    this.#note({ path, bytes: stream.bytesRead, sha256: hash.digest('hex'), source });
  }

  #note(file: { path: string; bytes: number; sha256: string; source: string }): void {
    this.saved.push(file.path);
    this.contents.add(file.sha256);
    this.context.journal.record({ type: 'file_saved', ...file });
  }

  async capture(action: Extract<Action, { kind: 'capture' }>, inspection: Inspection | null): Promise<string> {
    const { session, scope, journal, services, signal } = this.context;
    const bytes = await session.browser.capture(
      action.what === 'element' ? (inspection ?? 'viewport') : action.what,
      signal,
    );
    const source = journal.run.url ?? '';
    if (!scope.contract.save_to) {
      const sha256 = services.store.attachments.put(bytes);
      this.#note({ path: KEPT_IN_HISTORY + sha256, bytes: bytes.length, sha256, source });
      return KEPT_IN_HISTORY + sha256;
    }
    const stem =
      action.name?.replace(/\.(png|pdf)$/i, '') ??
      `${journal.run.account_label ?? journal.run.profile_id} ${action.what}`;
    const path = await createIn(scope.contract.save_to, `${stem}.${action.what === 'pdf' ? 'pdf' : 'png'}`, (to) =>
      writeFile(to, bytes, { flag: 'wx' }),
    );
    await this.#record(path, source);
    return path;
  }

  /** The start of each saved file that is still there, from which its real type shows. */
  async heads(): Promise<{ name: string; head: Uint8Array }[]> {
    const read = async (path: string): Promise<{ name: string; head: Uint8Array }> => {
      await using file = await open(path);
      const { buffer, bytesRead } = await file.read({ length: HEAD_BYTES });
      return { name: basename(path), head: buffer.subarray(0, bytesRead) };
    };
    return (await Promise.allSettled(this.saved.map(read))).flatMap((result) =>
      result.status === 'fulfilled' ? [result.value] : [],
    );
  }

  /** Deals with an open file chooser: the planner may pick among `upload_paths`, and otherwise a person chooses. */
  async answerChooser(): Promise<void> {
    const { context } = this;
    const { session, scope, notices, signal } = context;
    const { fileChooser } = session.browser;
    if (!fileChooser) return;
    const { upload_paths } = scope.contract;
    if (!permits(scope.contract, 'upload_file')) {
      notices.push('A file chooser opened and was closed: this task may not upload files.');
      return session.browser.chooseFiles([], signal);
    }
    if (upload_paths.length > 0) {
      notices.push(
        `A file chooser is open. Choose a file by its index: ${upload_paths.map((path, index) => `${index} "${basename(path)}"`).join(', ')}.`,
      );
      return;
    }
    const fields = {
      title: 'The page asks for a file',
      detail: 'The task names no upload_paths, so a person has to choose it.',
      multiple: fileChooser.multiple,
    };
    const answer = await this.prompter.ask(
      { kind: 'file_chooser', binding: context.journal.run.id, ...fields },
      'needs_help',
    );
    const paths = answer.choice === 'choose' ? (answer.paths ?? []) : [];
    notices.push(
      paths.length > 0
        ? `The operator chose ${paths.map((path) => `"${basename(path)}"`).join(', ')}.`
        : 'The operator chose no file.',
    );
    await session.browser.chooseFiles(paths, signal);
    await session.browser.settle(signal);
  }
}
