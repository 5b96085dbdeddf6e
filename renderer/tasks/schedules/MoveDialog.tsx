import type { ReactNode } from 'react';
import type { Schedule } from '#shared/api/schedules';
import { api } from '../../app/api';
import { Dialog } from '../../ui/Dialog';
import { useTiming } from './useTiming';

export function MoveDialog({ schedule, onClose }: { schedule: Schedule; onClose: () => void }): ReactNode {
  const { timing, valid, fields, notice } = useTiming(schedule);
  return (
    <Dialog
      title="Change the time"
      submitLabel="Save"
      submitDisabled={!valid}
      onSubmit={() => api.call('schedules.move', { id: schedule.id, ...timing })}
      onClose={onClose}
    >
      <div className="columns">{fields}</div>
      {notice}
    </Dialog>
  );
}
