import { FileText, FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { Encoding, type RowError, type Source } from '#shared/api/imports';
import { count } from '#shared/count';
import { ENCODING_NAMES } from '#shared/import-options';
import { attempt } from '../app/action';
import { api } from '../app/api';
import { Button } from '../ui/Button';
import { Select, TextArea } from '../ui/Field';

const ERRORS_SHOWN = 200;

interface Props {
  label: string;
  placeholder: string;
  hint: string;
  extensions: string[];
  rows?: number;
  source: Source | null;
  onChange: (source: Source | null) => void;
}

const ENCODINGS = Encoding.options.map((value) => ({ value, label: ENCODING_NAMES[value] }));

export type FileSource = Extract<Source, { path: string }>;

/** Renders nothing for a workbook, which records its own encoding. */
export function EncodingSelect({
  source,
  onChange,
}: {
  source: FileSource;
  onChange: (source: FileSource) => void;
}): ReactNode {
  if (/\.xlsx$/i.test(source.path)) return null;
  return (
    <Select
      label="Encoding"
      hideLabel
      title="Encoding"
      options={ENCODINGS}
      value={source.encoding ?? 'utf-8'}
      onChange={(encoding) => onChange({ ...source, encoding })}
    />
  );
}

/** Pasted text, or a file. */
export function SourcePicker({ label, placeholder, hint, extensions, rows = 6, source, onChange }: Props): ReactNode {
  const choose = async (): Promise<void> => {
    const [path] = await api.call('shell.choose_paths', { title: label, extensions });
    if (path) onChange({ path });
  };
  if (source && 'path' in source) {
    return (
      <div className="row">
        <FileText aria-hidden className="muted" />
        <strong className="grow truncate" title={source.path}>
          {source.path.split(/[\\/]/).at(-1)}
        </strong>
        <EncodingSelect source={source} onChange={onChange} />
        <Button onClick={() => onChange(null)}>Choose another</Button>
      </div>
    );
  }
  return (
    <>
      <TextArea
        label={label}
        hideLabel
        className="mono"
        wrap="off"
        rows={rows}
        placeholder={placeholder}
        value={source?.text ?? ''}
        onChange={(text) => onChange(text ? { text } : null)}
      />
      <div className="row">
        <span className="grow muted small">{hint}</span>
        <Button icon={FolderOpen} onClick={() => attempt(choose())}>
          Choose a file
        </Button>
      </div>
    </>
  );
}

export function RowErrors({ errors, total = errors.length }: { errors: RowError[]; total?: number }): ReactNode {
  if (total === 0) return null;
  const shown = errors.slice(0, ERRORS_SHOWN);
  return (
    <ul className="card fleet-errors" data-tone="bad" aria-label="Rows with errors" tabIndex={0}>
      {shown.map(({ row, message }) => (
        <li key={row}>
          <strong className="toned">Row {row}</strong>
          <span>{message}</span>
        </li>
      ))}
      {total > shown.length && (
        <li>
          <span />
          And {count(total - shown.length)} more.
        </li>
      )}
    </ul>
  );
}
