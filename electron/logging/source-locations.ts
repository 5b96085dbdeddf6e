import { readFileSync } from 'node:fs';
import { SourceMap, type SourceMapPayload, type SourceOrigin } from 'node:module';

const BUNDLE_FRAME = /^(\s+at (?:.*? \()?(?:async )?)(.+\.cjs):(\d+):(\d+)(\)?)$/;

const sourceMaps = new Map<string, SourceMap | null>();

/** Maps are read at the first error. Node's own source map support would parse them during start-up. */
function loadSourceMap(bundlePath: string): SourceMap | null {
  if (!sourceMaps.has(bundlePath)) {
    try {
      const payload = JSON.parse(readFileSync(`${bundlePath}.map`, 'utf8')) as SourceMapPayload;
      sourceMaps.set(bundlePath, new SourceMap(payload));
    } catch {
      sourceMaps.set(bundlePath, null);
    }
  }
  return sourceMaps.get(bundlePath) ?? null;
}

/** Rewrites the bundle location in the stack frame `frame` to its source file and line. Other frames are unchanged. */
export function mapFrameToSource(frame: string): string {
  const [, prefix, bundlePath, line, column, suffix] = BUNDLE_FRAME.exec(frame) ?? [];
  const origin: Partial<SourceOrigin> | undefined = bundlePath
    ? loadSourceMap(bundlePath)?.findOrigin(Number(line), Number(column))
    : undefined;
  if (!origin?.fileName) return frame;
  return `${prefix}${origin.fileName.replace(/^(\.\.\/)+/, '')}:${origin.lineNumber}:${origin.columnNumber}${suffix}`;
}
