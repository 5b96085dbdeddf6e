import { useState, type ReactNode } from 'react';
import type { CallOptions } from '#shared/api/client';
import type { Source } from '#shared/api/imports';
import type { ProxyRow } from '#shared/api/profiles';
import { count } from '#shared/count';
import { Proxy, proxyAddress } from '#shared/profile';
import { api } from '../app/api';
import { useQuery } from '../app/query';
import { Dialog } from '../ui/Dialog';
import { Checkbox, Field, Select } from '../ui/Field';
import { Notice } from '../ui/Notice';
import { Table } from '../ui/Table';
import { toast } from '../ui/Toast';
import { useForm } from '../ui/useForm';
import { RowStatusBadge } from './import/ImportPreview';
import { RowErrors, SourcePicker } from './SourcePicker';

const EXAMPLE = 'host:port:user:password\nuser:password@host:port\nsocks5://user:password@host:port';

export function AddProxiesDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [source, setSource] = useState<Source | null>(null);
  const [protocol, setProtocol] = useState<Proxy['protocol']>('http');
  const [keepPasswords, setKeepPasswords] = useState(false);
  const input = source && { source, protocol, keep_passwords: keepPasswords };
  const preview = useQuery('proxies.import', input && { ...input, dry_run: true }, ['app']);
  const report = source && !preview.error ? preview.data : undefined;
  const { new: added = [], changed = [] } = Object.groupBy(report?.proxies ?? [], ({ status }) => status);
  const submit = async (options: CallOptions): Promise<void> => {
    if (!input) return;
    const [error] = (await api.call('proxies.import', input, options)).errors;
    if (error) throw new Error(`Nothing was added. Row ${error.row}: ${error.message}`);
    toast(
      `Added ${count(added.length, 'proxy', 'proxies')}${changed.length > 0 ? ` and changed ${count(changed.length, 'password')}` : ''}.`,
    );
  };
  const addLabel = added.length > 0 ? `Add ${count(added.length, 'proxy', 'proxies')}` : 'Add';
  return (
    <Dialog
      title="Add proxies"
      size="medium"
      submitLabel={changed.length > 0 ? `Save ${count(added.length + changed.length, 'proxy', 'proxies')}` : addLabel}
      submitDisabled={added.length + changed.length === 0 || report?.errors.length !== 0}
      onSubmit={submit}
      onClose={onClose}
    >
      <SourcePicker
        label="Proxies"
        placeholder={EXAMPLE}
        hint="One on each line, as your provider writes them."
        extensions={['txt', 'csv', 'tsv', 'xlsx']}
        source={source}
        onChange={setSource}
      />
      <Select
        label="Type, for lines that name none"
        value={protocol}
        onChange={setProtocol}
        options={Proxy.shape.protocol.options}
      />
      {(changed.length > 0 || keepPasswords) && (
        <Checkbox
          label="Keep the stored passwords, and add these as separate proxies"
          hint="For providers that select the session or country by the password."
          checked={keepPasswords}
          onChange={setKeepPasswords}
        />
      )}
      <Notice tone="bad">{source && preview.error}</Notice>
      <RowErrors errors={report?.errors ?? []} />
      {report && report.proxies.length > 0 && (
        <div className="card fleet-box">
          <Table
            label="Preview"
            rows={report.proxies}
            rowHeight={30}
            rowKey={({ row }) => String(row)}
            columns={[
              { title: 'Type', width: '50px', cell: (proxy) => proxy.protocol },
              { title: 'Host', cell: (proxy) => proxy.host },
              { title: 'Port', width: '48px', cell: (proxy) => proxy.port },
              { title: 'Username', cell: (proxy) => proxy.username },
              {
                title: 'Password',
                width: '64px',
                cell: (proxy) => (proxy.status === 'changed' ? 'New' : proxy.has_password ? 'Yes' : 'No'),
              },
              { title: 'Status', width: '84px', cell: (proxy) => <RowStatusBadge status={proxy.status} /> },
            ]}
          />
        </div>
      )}
    </Dialog>
  );
}

export function EditProxyDialog({ proxy, onClose }: { proxy: ProxyRow; onClose: () => void }): ReactNode {
  const [values, bind] = useForm({ proxy: proxyAddress(proxy), pinned_ip: proxy.pinned_ip ?? '' });
  return (
    <Dialog
      title="Edit proxy"
      size="medium"
      submitLabel="Save proxy"
      footer={<span className="muted">Used by {count(proxy.profiles, 'profile')}.</span>}
      onSubmit={() => api.call('proxies.update', { id: proxy.id, ...values })}
      onClose={onClose}
    >
      <Field
        label="Proxy"
        required
        hint="Without a password, the stored one is kept as long as the host and username stay."
        {...bind('proxy')}
      />
      <Field
        label="Pinned exit address"
        placeholder="Optional"
        hint={`Runs stop when it exits anywhere else.${proxy.check?.ip ? ` Last seen at ${proxy.check.ip}.` : ''}`}
        {...bind('pinned_ip')}
      />
    </Dialog>
  );
}
