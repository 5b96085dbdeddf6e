import { attempt } from '../app/action';
import { api } from '../app/api';

/** Asks where a file is to go. Null if the operator cancels. */
export function choosePath(name: string, extension: string): Promise<string | null> {
  return api.call('shell.choose_save_path', {
    title: 'Export',
    name: `${name.replace(/[^\p{L}\p{N}_-]+/gu, '-')}.${extension}`,
    extensions: [extension],
  });
}

export function reveal(path: string): void {
  attempt(api.call('shell.reveal', { path }));
}
