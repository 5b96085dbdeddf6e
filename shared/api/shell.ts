import { z } from 'zod';
import { Contract } from '../contract';
import { Done, method, WINDOW_ONLY } from './method';

export const Screen = z.enum(['review', 'live', 'profiles', 'tasks', 'history', 'settings']);
export type Screen = z.infer<typeof Screen>;

/** A screen, and what is open on it: a profile in Live, a run in Review and History, a task or a batch in Tasks. */
export const Place = z.object({ screen: Screen, tab: z.string().optional(), id: z.string().optional() });
export type Place = z.infer<typeof Place>;

export const MenuEntry = z.object({
  id: z.string(),
  title: z.string(),
  menu: z.enum(['File', 'Go', 'View']),
  /** Such as `Mod+K`, where Mod is Command on macOS and Control elsewhere. */
  keys: z.string().optional(),
});
export type MenuEntry = z.infer<typeof MenuEntry>;

const chooser = { title: z.string().max(200), extensions: z.array(z.string()).default([]) };

export const shellMethods = {
  /** The window loads again in the other workspace. */
  'shell.switch_workspace': method({ practice: z.boolean() }, Done, WINDOW_ONLY),
  /** Empty when the operator cancels. */
  'shell.choose_paths': method(
    { ...chooser, kind: z.enum(['file', 'files', 'folder']).default('file') },
    z.array(z.string()),
    WINDOW_ONLY,
  ),
  'shell.choose_save_path': method({ ...chooser, name: z.string() }, z.string().nullable(), WINDOW_ONLY),
  /** Asks for a task file and reads it as `belay run` does. */
  'shell.open_task_file': method({}, Contract.nullable(), WINDOW_ONLY),
  /** Asks where to, writes the file, and returns its path. */
  'shell.save_file': method({ ...chooser, name: z.string(), data: z.string() }, z.string().nullable(), WINDOW_ONLY),
  'shell.reveal': method({ path: z.string() }, Done, WINDOW_ONLY),
  'shell.copy': method({ text: z.string() }, Done, WINDOW_ONLY),
  'shell.set_menu': method({ entries: z.array(MenuEntry).max(200) }, Done, WINDOW_ONLY),
};

export const shellTopics = {
  /** The id of each command chosen from a native menu. */
  'shell.commands': method({}, z.string(), WINDOW_ONLY),
  /** Where a clicked notification leads. */
  'shell.places': method({}, Place, WINDOW_ONLY),
};
