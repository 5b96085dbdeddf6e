import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { CallOptions } from '#shared/api/client';
import type { ColumnRole, Source } from '#shared/api/imports';
import type { ImportReport } from '#shared/api/profiles';
import { count } from '#shared/count';
import { api } from '../app/api';
import { useQuery } from '../app/query';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Field } from '../ui/Field';
import { Notice } from '../ui/Notice';
import { Progress } from '../ui/Progress';
import { toast } from '../ui/Toast';
import { ImportPreview } from './import/ImportPreview';
import { ColumnMapping, RenameQuestions, type RenameAnswers } from './import/ImportQuestions';
import { SiteDialog } from './SiteDialog';
import { RowErrors, SourcePicker } from './SourcePicker';
import './profiles.css';

const EXAMPLE = `id,proxy,region,site,account,username,password
shop-us-01,socks5://user:password@host:1080,US,ads,acme-us,ann@example.com,…`;

function summary({ profiles, accounts }: ImportReport): string {
  const parts = (['created', 'updated'] as const).flatMap((outcome) => {
    const things = [
      profiles[outcome] > 0 && count(profiles[outcome], 'profile'),
      accounts[outcome] > 0 && count(accounts[outcome], 'account'),
    ].filter(Boolean);
    return things.length > 0 ? `${outcome === 'created' ? 'New' : 'Changed'}: ${things.join(' and ')}.` : [];
  });
  return parts.join(' ') || 'Nothing changes: all of it is stored already.';
}

function formatStatus(report: ImportReport): string {
  if (report.error_count > 0)
    return `${count(report.error_count, 'row')} to fix. Nothing is imported until every row is right.`;
  return report.question_count > 0 ? `${count(report.question_count, 'question')} to answer.` : summary(report);
}

export function ImportDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [source, setSource] = useState<Source | null>(null);
  const [mapping, setMapping] = useState<Record<string, ColumnRole>>({});
  const [addingSite, setAddingSite] = useState(false);
  const [answers, setAnswers] = useState<RenameAnswers>({ renames: {} });
  const [defaultProxy, setDefaultProxy] = useState('');
  const request = source && { source, mapping, ...answers, default_proxy: defaultProxy.trim() || undefined };
  const input = request && { ...request, dry_run: true };
  const preview = useQuery('profiles.import', input, ['sites', 'app']);
  const report = source ? preview.data : undefined;
  const error = source && preview.error;
  const current = !error && JSON.stringify(preview.answered) === JSON.stringify(input);

  const missingSite = report?.errors
    .find(({ message }) => message.includes('Add the site'))
    ?.message.match(/"([^"]*)"/)?.[1];

  const submit = async (options: CallOptions): Promise<void> => {
    if (!request) return;
    const result = await api.call('profiles.import', request, options);
    const [first] = result.errors;
    if (first) throw new Error(`Nothing was imported. Row ${first.row}: ${first.message}`);
    if (!result.applied)
      throw new Error('Nothing was imported: the accounts have changed, so there are new questions.');
    toast(summary(result));
  };
  const footer = report && current ? formatStatus(report) : source && !error && <Progress label="Reading" />;
  const needsProxy =
    report?.format || defaultProxy || report?.errors.some(({ message }) => message.includes('needs a proxy'));
  return (
    <>
      <Dialog
        title="Import accounts"
        size="large"
        submitLabel={report && current && report.rows > 0 ? `Import ${count(report.rows, 'row')}` : 'Import'}
        submitDisabled={!current || !report || report.error_count + report.question_count > 0}
        footer={footer}
        onSubmit={submit}
        onClose={onClose}
      >
        <SourcePicker
          label="Table"
          placeholder={EXAMPLE}
          rows={report ? 3 : 8}
          extensions={['csv', 'tsv', 'txt', 'xlsx', 'json']}
          source={source}
          hint="Paste cells from a spreadsheet, or choose a CSV, XLSX or JSON file, or a password manager’s export. A table needs id and proxy columns."
          onChange={(next) => {
            setSource(next);
            setMapping({});
            setAnswers({ renames: {} });
          }}
        />
        <Notice tone="bad">{error}</Notice>
        {source && needsProxy && (
          <Field
            label="Proxy for new profiles"
            className="mono"
            placeholder="host:port:user:password, or direct"
            hint={
              report?.format
                ? 'Without one, only the logins of existing accounts are imported.'
                : 'For rows that have none.'
            }
            value={defaultProxy}
            onChange={setDefaultProxy}
          />
        )}
        {report && (!error || Object.keys(mapping).length > 0) && (
          <>
            <ColumnMapping report={report} mapping={mapping} onChange={setMapping} />
            <RenameQuestions questions={report.rename_questions} answers={answers} onChange={setAnswers} />
            {report.notes.length > 0 && <p className="muted small">{report.notes.join(' ')}</p>}
            <RowErrors errors={report.errors} total={report.error_count} />
            {missingSite !== undefined && (
              <div>
                <Button icon={Plus} onClick={() => setAddingSite(true)}>
                  Add the site
                </Button>
              </div>
            )}
            <ImportPreview rows={report.preview} />
          </>
        )}
      </Dialog>
      {addingSite && <SiteDialog named={missingSite} onClose={() => setAddingSite(false)} />}
    </>
  );
}
