import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Batch } from '#shared/api/runs';
import { count } from '#shared/count';
import { dayOf } from '#shared/days';
import { api } from '../app/api';
import { CommandButton } from '../app/CommandButton';
import { toast } from '../ui/Toast';
import { choosePath, reveal } from './exporting';

export function BatchExport({ batch }: { batch: Batch }): ReactNode {
  const save = (extension: string) => async (): Promise<void> => {
    const path = await choosePath(`${batch.task_name}-${dayOf(batch.created_at)}`, extension);
    if (path === null) return;
    const { rows } = await api.call('batches.export', { id: batch.id, path });
    toast(`Exported ${count(rows, 'row')}.`, { action: { title: 'Show file', run: () => reveal(path) } });
  };
  return (
    <>
      <CommandButton title="Export CSV" icon={Download} keys="E" run={save('csv')} />
      <CommandButton title="Export XLSX" run={save('xlsx')} />
    </>
  );
}
