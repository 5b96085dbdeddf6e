import { useState, type KeyboardEvent, type ReactNode } from 'react';
import { Modal } from '../ui/Dialog';
import { Kbd } from '../ui/Kbd';
import { useRegistry, type Command } from './commands';
import { go } from './navigation';
import { useQuery } from './query';

export function Palette({ onClose }: { onClose: () => void }): ReactNode {
  const [text, setText] = useState('');
  const [cursor, setCursor] = useState(0);
  const commands = useRegistry((registry) => registry.commands);
  const tasks = useQuery('tasks.list', {}, ['tasks']).data ?? [];
  const words = text.toLowerCase().split(/\s+/);
  const found: Command[] = [
    ...commands.filter(({ id }) => id !== 'palette'),
    ...tasks.map(({ id, name }) => ({
      id,
      title: `Run task: ${name}`,
      run: () => go({ screen: 'tasks', tab: 'run', id }),
    })),
  ].filter(({ title }) => words.every((word) => title.toLowerCase().includes(word)));

  function choose(command: Command | undefined): void {
    onClose();
    // After the palette has given the focus back, since a command may move it.
    setTimeout(() => command?.run());
  }

  function press(event: KeyboardEvent): void {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move && found.length > 0) setCursor((cursor + move + found.length) % found.length);
    else if (event.key === 'Enter') choose(found[cursor]);
    else return;
    event.preventDefault();
  }

  return (
    <Modal title="Commands" size="medium" onClose={onClose}>
      <input
        className="palette-input"
        role="combobox"
        aria-label="Command"
        aria-expanded
        aria-controls="palette"
        aria-activedescendant={found[cursor] && `palette-${cursor}`}
        placeholder="Type a command or a task"
        value={text}
        onChange={(event) => {
          setText(event.target.value);
          setCursor(0);
        }}
        onKeyDown={press}
      />
      <div id="palette" className="palette" role="listbox" aria-label="Commands">
        {found.map((command, index) => (
          <div
            key={`${command.id}-${index}`}
            id={`palette-${index}`}
            ref={index === cursor ? (element) => element?.scrollIntoView({ block: 'nearest' }) : undefined}
            role="option"
            aria-selected={index === cursor}
            onPointerMove={() => setCursor(index)}
            onClick={() => choose(command)}
          >
            <span className="grow truncate">{command.title}</span>
            {command.keys && <Kbd keys={command.keys} />}
          </div>
        ))}
      </div>
      {found.length === 0 && <p className="muted padded">No command matches. Try fewer words.</p>}
    </Modal>
  );
}
