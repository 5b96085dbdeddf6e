import { useState, type ReactNode } from 'react';
import type { OutputOf } from '#shared/api/index';
import type { Source } from '#shared/api/imports';
import { formatSignInImport } from '#shared/format/import-report';
import { api } from '../app/api';
import { Dialog } from '../ui/Dialog';
import { Notice } from '../ui/Notice';
import { toast } from '../ui/Toast';
import { RowErrors, SourcePicker } from './SourcePicker';

export function CookiesDialog({ profileId, onClose }: { profileId: string; onClose: () => void }): ReactNode {
  const [source, setSource] = useState<Source | null>(null);
  const [partial, setPartial] = useState<OutputOf<'cookies.import'>>();
  const submit = async (): Promise<boolean> => {
    if (!source) return false;
    const result = await api.call('cookies.import', { profile_id: profileId, source });
    if (result.errors.length > 0) setPartial(result);
    else toast(formatSignInImport(result));
    return result.errors.length === 0;
  };
  return (
    <Dialog
      title={`Import cookies into ${profileId}`}
      size="medium"
      submitLabel="Import cookies"
      submitDisabled={!source}
      onSubmit={submit}
      onClose={onClose}
    >
      <SourcePicker
        label="Cookies"
        placeholder="Paste cookies here"
        hint="Netscape cookies.txt, the JSON of a cookie extension, or Playwright’s storage state."
        extensions={['txt', 'json']}
        source={source}
        onChange={setSource}
      />
      <Notice tone="warn">{partial && `${formatSignInImport(partial)} These were left out:`}</Notice>
      <RowErrors errors={partial?.errors ?? []} />
    </Dialog>
  );
}
