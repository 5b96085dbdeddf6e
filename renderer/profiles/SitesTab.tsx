import { Globe } from 'lucide-react';
import type { ReactNode } from 'react';
import { count } from '#shared/count';
import { go, usePlace } from '../app/navigation';
import { useQuery } from '../app/query';
import { Badge } from '../ui/Badge';
import { EmptyState } from '../ui/Layout';
import { Notice } from '../ui/Notice';
import { Table } from '../ui/Table';
import { SiteDetail } from './SiteDetail';

export function SitesTab(): ReactNode {
  const { data: sites, error } = useQuery('sites.list', {}, ['sites']);
  const id = usePlace((place) => place.id);
  if (!sites) return <Notice tone="bad">{error}</Notice>;
  const shown = sites.find(({ site }) => site.id === id) ?? sites[0];
  if (!shown) {
    return (
      <EmptyState icon={Globe} title="No sites yet">
        A site is what Belay knows of one service, shared by all of its accounts. Teach one: its address is all that you
        need.
      </EmptyState>
    );
  }
  return (
    <div className="split">
      <div className="side">
        <Table
          label="Sites"
          hideHeader
          rows={sites}
          rowKey={({ site }) => site.id}
          active={shown.site.id}
          autoFocus
          onActive={({ site }) => go({ screen: 'profiles', tab: 'sites', id: site.id })}
          columns={[
            { title: 'Site', cell: ({ site }) => <strong>{site.id}</strong> },
            {
              title: 'Accounts',
              width: '104px',
              align: 'end',
              cell: ({ site, accounts }) =>
                site.account ? (
                  <span className="muted">{count(accounts, 'account')}</span>
                ) : (
                  <Badge tone="warn">Not taught</Badge>
                ),
            },
          ]}
        />
      </div>
      <SiteDetail key={shown.site.id} {...shown} />
    </div>
  );
}
