import { useEffect, useState, type RefObject } from 'react';
import type { Size } from '#shared/action';
import type { LiveFrame } from '#shared/live';
import { api } from '../app/api';

/** Paints a profile's live frames on a canvas, dropping those that come while one is decoded. Returns the page's size. */
export function useFrames(
  canvas: RefObject<HTMLCanvasElement | null>,
  profileId: string,
  size: 'full' | 'thumbnail',
): Size | undefined {
  const [viewport, setViewport] = useState<Size>();
  useEffect(() => {
    let newest: LiveFrame | undefined;
    async function paint(frame: LiveFrame): Promise<void> {
      const bitmap = await createImageBitmap(new Blob([Uint8Array.fromBase64(frame.image)])).catch(() => null);
      if (bitmap && canvas.current) {
        Object.assign(canvas.current, { width: bitmap.width, height: bitmap.height });
        canvas.current.getContext('bitmaprenderer')?.transferFromImageBitmap(bitmap);
        const { width, height } = frame.viewport;
        setViewport((last) => (last?.width === width && last.height === height ? last : frame.viewport));
      }
      if (newest && newest !== frame) void paint(newest);
      else newest = undefined;
    }
    return api.subscribe('live.frames', { profile_id: profileId, size }, (frame) => {
      if (!newest) void paint(frame);
      newest = frame;
    });
  }, [canvas, profileId, size]);
  return viewport;
}
