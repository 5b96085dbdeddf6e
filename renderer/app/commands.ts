import { useEffect, useEffectEvent } from 'react';
import { create } from 'zustand';
import type { MenuEntry } from '#shared/api/shell';
import { matchesKeys } from '../ui/keys';

export interface Command extends Omit<MenuEntry, 'menu'> {
  /** Also list it in this native menu. */
  menu?: MenuEntry['menu'];
  run: () => void;
}

/** The one registry behind the palette, the native menus and the shortcuts. The newest commands come first. */
export const useRegistry = create<{ commands: Command[] }>(() => ({ commands: [] }));

/** Offers commands for as long as the calling component is shown. Falsy entries are left out. */
export function useCommands(offered: (Command | false | null | undefined)[]): void {
  const commands = offered.filter((command) => !!command);
  const run = useEffectEvent((id: string) => commands.find((command) => command.id === id)?.run());
  const described = JSON.stringify(commands);
  useEffect(() => {
    const entries = JSON.parse(described) as Omit<Command, 'run'>[];
    const own: Command[] = entries.map((entry) => ({ ...entry, run: () => run(entry.id) }));
    useRegistry.setState((registry) => ({ commands: [...own, ...registry.commands] }));
    return () =>
      useRegistry.setState((registry) => ({ commands: registry.commands.filter((one) => !own.includes(one)) }));
  }, [described]);
}

export function runCommand(id: string): void {
  useRegistry
    .getState()
    .commands.find((command) => command.id === id)
    ?.run();
}

export function runShortcut(event: KeyboardEvent): void {
  // A held key must not decide one item after another.
  if (event.defaultPrevented || event.repeat || document.querySelector('dialog[open], .menu:popover-open')) return;
  const typing =
    event.target instanceof Element && event.target.matches('input:not([type=checkbox]), textarea, select');
  const command = useRegistry
    .getState()
    .commands.find(({ keys }) => keys && matchesKeys(event, keys) && (!typing || keys.startsWith('Mod+')));
  if (!command) return;
  event.preventDefault();
  command.run();
}
