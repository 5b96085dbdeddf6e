import { Copy, Download, FolderOpen } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { CallOptions } from '#shared/api/client';
import type { Exported } from '#shared/api/history';
import { count } from '#shared/count';
import { attempt } from '../app/action';
import { api } from '../app/api';
import { CommandButton } from '../app/CommandButton';
import { Button } from '../ui/Button';
import { Dialog, Modal } from '../ui/Dialog';
import { Select } from '../ui/Field';
import { Facts } from '../ui/Layout';
import { Notice } from '../ui/Notice';
import { toast } from '../ui/Toast';
import { choosePath, reveal } from './exporting';

const FORMATS = [
  { value: 'html', label: 'A page with screenshots (.html)' },
  { value: 'jsonl', label: 'JSON lines, for programs (.jsonl)' },
];

export function ExportFacts({
  of,
}: {
  of: Pick<Exported, 'runs' | 'events' | 'writes'> & { hash: string | null };
}): ReactNode {
  const Holds = `${count(of.runs, 'run')}, ${count(of.events, 'event')} and ${count(of.writes, 'write')}`;
  return <Facts facts={{ Holds, 'Chain hash': of.hash && <span className="mono">{of.hash}</span> }} />;
}

interface Props {
  title: string;
  fileName: string;
  write: (path: string, options: CallOptions) => Promise<Exported>;
  disabled?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** Chooses a format and a place, and then shows the file's chain hash. */
export function ExportDialog({ title, fileName, write, disabled, onClose, children }: Props): ReactNode {
  const [format, setFormat] = useState('html');
  const [exported, setExported] = useState<Exported>();
  if (exported) {
    const copy = (): void => attempt(api.call('shell.copy', { text: exported.hash }).then(() => toast('Copied.')));
    return (
      <Modal title="Exported" onClose={onClose}>
        <div className="dialog-body">
          <ExportFacts of={exported} />
          {exported.lost_screenshots > 0 && (
            <Notice tone="warn">
              Left out {count(exported.lost_screenshots, 'damaged or missing screenshot')}. The file marks each gap.
            </Notice>
          )}
          <p className="muted">
            Send the hash apart from the file. With it, the reader can check that nothing in the file was changed.
          </p>
        </div>
        <div className="dialog-foot">
          <span className="grow" />
          <Button icon={Copy} onClick={copy}>
            Copy the hash
          </Button>
          <Button variant="primary" icon={FolderOpen} data-autofocus onClick={() => reveal(exported.path)}>
            Show file
          </Button>
        </div>
      </Modal>
    );
  }
  const submit = async (options: CallOptions): Promise<false> => {
    const path = await choosePath(fileName, format);
    if (path !== null) setExported(await write(path, options));
    return false;
  };
  return (
    <Dialog title={title} submitLabel="Export" submitDisabled={disabled} onSubmit={submit} onClose={onClose}>
      {children}
      <Select label="Format" options={FORMATS} value={format} onChange={setFormat} />
    </Dialog>
  );
}

export function RunExport({ id }: { id: string }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <CommandButton title="Export" icon={Download} keys="E" run={() => setOpen(true)} />
      {open && (
        <ExportDialog
          title="Export this run"
          fileName={id}
          write={(path, options) => api.call('runs.export', { id, path }, options)}
          onClose={() => setOpen(false)}
        >
          <p className="muted">One file with every step, check, write and decision of the run.</p>
        </ExportDialog>
      )}
    </>
  );
}
