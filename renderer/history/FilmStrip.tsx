import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type ReactNode } from 'react';
import { useAttachment } from '../run/attachments';
import type { Step } from '../run/steps';

const FRAME_WIDTH = 104;

interface Props {
  steps: Step[];
  active: Step | undefined;
  onActive: (step: Step) => void;
}

export function FilmStrip({ steps, active, onActive }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- the rule is for React Compiler, which the build does not use
  const virtualizer = useVirtualizer({
    horizontal: true,
    count: steps.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => FRAME_WIDTH,
    paddingStart: 16,
  });
  const position = active ? steps.indexOf(active) : 0;
  useEffect(() => virtualizer.scrollToIndex(position), [position, virtualizer]);
  return (
    <div ref={scroller} className="film" role="group" aria-label="Film strip">
      <div style={{ width: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const step = steps[index];
          return (
            step && (
              <button
                key={step.seq}
                type="button"
                title={step.title}
                aria-current={step === active}
                tabIndex={step === active ? 0 : -1}
                data-tone={step.tone}
                style={{ left: start }}
                onClick={() => onActive(step)}
              >
                <Frame hash={(step.before ?? step.after)?.screenshot} />
              </button>
            )
          );
        })}
      </div>
    </div>
  );
}

function Frame({ hash }: { hash: string | undefined }): ReactNode {
  const { data } = useAttachment(hash);
  return data && <img src={`data:image/png;base64,${data}`} alt="" />;
}
