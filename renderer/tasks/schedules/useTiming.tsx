import { useId, useState, type ReactNode } from 'react';
import { zonedTime } from '#shared/zoned-time';
import { useQuery } from '../../app/query';
import { Field } from '../../ui/Field';
import { Notice } from '../../ui/Notice';

interface Timing {
  when: string;
  timezone: string;
}

/** The fields for a schedule's time, and a notice of its next times or of what is wrong. */
export function useTiming(initial: Timing): { timing: Timing; valid: boolean; fields: ReactNode; notice: ReactNode } {
  const [when, setWhen] = useState(initial.when);
  const [timezone, setTimezone] = useState(initial.timezone);
  const zones = useId();
  const { data, error } = useQuery('schedules.preview', { when, timezone }, []);
  const fields = (
    <>
      <Field label="When" hint="Plain words or cron" data-autofocus value={when} onChange={setWhen} />
      <Field label="Timezone" list={zones} value={timezone} onChange={setTimezone} />
      <datalist id={zones}>
        {Intl.supportedValuesOf('timeZone').map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </>
  );
  const notice = (
    <Notice tone={error ? 'warn' : 'info'}>
      {error ??
        (data && `Next: ${data.next.map((at) => zonedTime(at, data.timezone).replaceAll(' ', '\u00a0')).join(' · ')}`)}
    </Notice>
  );
  return { timing: { when, timezone }, valid: error === undefined, fields, notice };
}
