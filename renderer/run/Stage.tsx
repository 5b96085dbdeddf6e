import './run.css';
import { ImageOff } from 'lucide-react';
import { useState, type CSSProperties, type ReactNode } from 'react';
import type { Box, Point, Size } from '#shared/action';
import { describeAttachmentGap } from '#shared/model/attachment-gap';
import { useAttachment } from './attachments';

export const USUAL_VIEWPORT: Size = { width: 1440, height: 900 };

export interface Target {
  point?: Point;
  box?: Box;
}

interface StageProps {
  viewport: Size;
  target?: Target;
  children: ReactNode;
}

/** Fits a picture of a page into the space at hand, and marks an action's target on it. */
export function Stage({ viewport, target: { point, box } = {}, children }: StageProps): ReactNode {
  const across = (pixels: number): string => `${(100 * pixels) / viewport.width}%`;
  const down = (pixels: number): string => `${(100 * pixels) / viewport.height}%`;
  return (
    <div className="stage">
      <div
        className="stage-page"
        style={{ '--ratio': viewport.width / viewport.height, '--full-width': `${viewport.width}px` } as CSSProperties}
      >
        {children}
        {box && (
          <div
            className="mark-box"
            role="img"
            aria-label="The action’s target"
            style={{ left: across(box.x), top: down(box.y), width: across(box.width), height: down(box.height) }}
          />
        )}
        {point && (
          <div
            className="mark-point"
            role="img"
            aria-label="The pointer"
            style={{ left: across(point.x), top: down(point.y) }}
          />
        )}
      </div>
    </div>
  );
}

interface ScreenshotProps {
  hash: string | null | undefined;
  label: string;
  viewport?: Size;
  target?: Target;
}

export function Screenshot({ hash, label, viewport, target }: ScreenshotProps): ReactNode {
  const shown = useAttachment(hash);
  const [natural, setNatural] = useState(USUAL_VIEWPORT);
  if (!hash || shown.data === null) {
    const cause = shown.gap
      ? describeAttachmentGap('This screenshot', shown.gap)
      : 'This screenshot could not be loaded.';
    return (
      <div className="stage stage-blank">
        <ImageOff aria-hidden />
        <span>{hash ? cause : 'No page had been captured at this point.'}</span>
      </div>
    );
  }
  return (
    <Stage viewport={viewport ?? natural} target={shown.hash === hash ? target : undefined}>
      {shown.data && (
        <img
          src={`data:image/png;base64,${shown.data}`}
          alt={label}
          decoding="sync"
          draggable={false}
          onLoad={({ currentTarget }) =>
            setNatural({ width: currentTarget.naturalWidth, height: currentTarget.naturalHeight })
          }
        />
      )}
    </Stage>
  );
}
