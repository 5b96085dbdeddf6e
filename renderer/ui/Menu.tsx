import { Ellipsis, type LucideIcon } from 'lucide-react';
import { useId, useRef, type ReactNode } from 'react';
import { Button, IconButton } from './Button';

export interface MenuItem {
  title: string;
  icon?: LucideIcon;
  run: () => void;
}

/** A "more" button with further actions. Falsy items are left out. */
export function Menu({ label, items }: { label: string; items: (MenuItem | false | null | undefined)[] }): ReactNode {
  const id = useId();
  const popover = useRef<HTMLDivElement>(null);
  return (
    <>
      <IconButton label={label} icon={Ellipsis} popoverTarget={id} />
      <div id={id} ref={popover} popover="auto" className="menu" role="group" aria-label={label}>
        {items
          .filter((item) => !!item)
          .map(({ title, icon, run }) => (
            <Button
              key={title}
              variant="ghost"
              icon={icon}
              onClick={() => {
                popover.current?.hidePopover();
                run();
              }}
            >
              {title}
            </Button>
          ))}
      </div>
    </>
  );
}
