import { useState, type ReactNode } from 'react';
import type { Totals, Trends } from '#shared/api/history';
import { startOfDay } from '#shared/days';

const HEIGHT = 100;
const dates = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
const dateOf = (day: string): string => dates.format(startOfDay(day));

export interface Measure {
  title: string;
  of: (totals: Totals) => number;
  format: (value: number) => string;
  /** A rate or an average is a line. An amount is bars. */
  line?: boolean;
  top?: number;
}

/** One measure by day, under its figure for the whole period, or for the day under the pointer. */
export function DayChart({ measure, trends }: { measure: Measure; trends: Trends }): ReactNode {
  const [pointed, setPointed] = useState<Trends['days'][number]>();
  const { title, of, format, line } = measure;
  const { days, totals } = trends;
  const points = days.flatMap((day, index) => (day.runs > 0 ? [{ day: day.day, index, value: of(day) }] : []));
  const top = measure.top ?? Math.max(0, ...points.map(({ value }) => value));
  const y = (value: number): number => HEIGHT * (1 - value / (top || 1));
  const shown = pointed ?? totals;
  const ends = [days[0], days.at(-1)].flatMap((end) => (end ? dateOf(end.day) : []));
  return (
    <figure className="card chart">
      <figcaption>
        <span className="muted">{title}</span>
        <span className="muted small">{pointed && dateOf(pointed.day)}</span>
        <strong>{shown.runs > 0 ? format(of(shown)) : 'No runs'}</strong>
      </figcaption>
      <div className="chart-scale" aria-hidden>
        <span>{top > 0 && format(top)}</span>
        <span>0</span>
      </div>
      <svg
        role="img"
        aria-label={`${title} by day. ${points.map(({ day, value }) => `${dateOf(day)}: ${format(value)}`).join(', ')}.`}
        viewBox={`0 0 ${days.length} ${HEIGHT}`}
        preserveAspectRatio="none"
        onPointerLeave={() => setPointed(undefined)}
      >
        <path className="chart-grid" d={[0, HEIGHT / 2, HEIGHT].map((at) => `M0 ${at}H${days.length}`).join('')} />
        {line ? (
          <>
            <polyline points={points.map(({ index, value }) => `${index + 0.5},${y(value)}`).join(' ')} />
            <path
              className="chart-dots"
              d={points.map(({ index, value }) => `M${index + 0.5} ${y(value)}h0`).join('')}
            />
          </>
        ) : (
          <path
            className="chart-bars"
            d={points.map(({ index, value }) => `M${index + 0.15} ${HEIGHT}V${y(value)}h0.7V${HEIGHT}z`).join('')}
          />
        )}
        {days.map((day, index) => (
          <rect key={day.day} x={index} width={1} height={HEIGHT} onPointerEnter={() => setPointed(day)} />
        ))}
      </svg>
      <div className="chart-days" aria-hidden>
        <span>{ends[0]}</span>
        <span>{ends[1]}</span>
      </div>
    </figure>
  );
}
