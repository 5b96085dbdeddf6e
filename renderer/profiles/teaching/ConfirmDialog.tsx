import { useState, type ReactNode } from 'react';
import type { RequestAnswer, RequestGroup } from '#shared/api/request-groups';
import type { Lesson } from '#shared/api/teaching';
import { count } from '#shared/count';
import { attempt } from '../../app/action';
import { formatIdentitySource } from '#shared/site';
import { api } from '../../app/api';
import { go } from '../../app/navigation';
import { useQuery } from '../../app/query';
import { resume } from '../../review/decisions';
import { Dialog } from '../../ui/Dialog';
import { Checkbox, Select } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { toast } from '../../ui/Toast';
import { formatRuleName, RULE_CLASSES, RuleText } from '../RuleText';

type Choice = RequestAnswer | 'undecided';

function listOptions({ settled }: RequestGroup): { value: Choice; label: string }[] {
  const offered = RULE_CLASSES.flatMap(({ value, label }) => (value === 'ask' ? [] : [{ value, label }]));
  return settled ? offered : [...offered, { value: 'undecided', label: 'Decide later' }];
}

const isPlainFetch = ({ rule, settled, suggested }: RequestGroup): boolean =>
  settled && suggested === 'read' && rule.match.startsWith('GET ');

const isGuessedWrite = ({ settled, suggested }: RequestGroup): boolean => !settled && suggested === 'submit_form';

export function ConfirmDialog({ lesson, onClose }: { lesson: Lesson; onClose: () => void }): ReactNode {
  const { site_id, account, requests, origins, run_ids } = lesson;
  const [choices, setChoices] = useState<Record<string, Choice>>({});
  const [trusted, setTrusted] = useState<Record<string, boolean>>({});
  const [resuming, setResuming] = useState(true);
  const [showsFetches, setShowsFetches] = useState(false);
  const [onlyLooked, setOnlyLooked] = useState(false);
  const fetchCount = requests.filter(isPlainFetch).length;
  const shownRequests = requests.filter((group) => showsFetches || !isPlainFetch(group));
  const site = useQuery('sites.get', { id: site_id }, []).data;
  const choiceOf = (group: RequestGroup): Choice =>
    choices[group.id] ?? (onlyLooked && isGuessedWrite(group) ? 'read' : group.suggested);
  const isTrusted = ({ origin, likely }: Lesson['origins'][number]): boolean => trusted[origin] ?? likely;

  async function save(): Promise<void> {
    const answers = requests.flatMap((group): [string, RequestAnswer][] => {
      const choice = choiceOf(group);
      return choice === 'undecided' ? [] : [[group.id, choice]];
    });
    const { before } = await api.call('teaching.save', {
      answers: Object.fromEntries(answers),
      origins: origins.filter(isTrusted).map(({ origin }) => origin),
    });
    const undo = (): void => attempt(api.call('sites.save', { site: before }));
    toast(`Saved what was taught of ${site_id}.`, { action: { title: 'Undo', run: undo } });
    if (resuming && run_ids.length > 0) {
      attempt(resume(run_ids));
      go({ screen: 'review' });
    } else go({ screen: 'profiles', tab: 'sites', id: site_id });
  }

  return (
    <Dialog
      title={`Confirm what was seen on ${site_id}`}
      size="large"
      submitLabel="Save site"
      onSubmit={save}
      onClose={onClose}
      footer={<span className="muted small">Every answer can be changed or removed under Sites.</span>}
    >
      {account ? (
        <p>
          The account name is read from <code>{formatIdentitySource(account.source)}</code>, which now shows{' '}
          <strong>{account.name}</strong>.
        </p>
      ) : (
        <Notice tone="warn">
          {site &&
            !site.account &&
            'The account name has not been found yet. No task can run on this site until it is.'}
        </Notice>
      )}
      {shownRequests.length > 0 ? (
        <div className="card teach-requests" tabIndex={0} role="group" aria-label="Requests">
          <table>
            <thead>
              <tr>
                <th>Request</th>
                <th>Sent after</th>
                <th>It is</th>
              </tr>
            </thead>
            <tbody>
              {shownRequests.map((group) => (
                <tr key={group.id}>
                  <td>
                    <RuleText rule={group.rule} />
                    <div className="muted small">
                      Seen {group.count === 1 ? 'once' : `${count(group.count)} times`}. {group.why}
                    </div>
                  </td>
                  <td>
                    {group.triggers.map((trigger) => (
                      <div key={trigger}>{trigger}</div>
                    ))}
                  </td>
                  <td>
                    <Select
                      label={formatRuleName(group.rule)}
                      hideLabel
                      options={listOptions(group)}
                      value={choiceOf(group)}
                      onChange={(choice) => setChoices({ ...choices, [group.id]: choice })}
                    />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      ) : (
        <p className="muted">The site only fetched pages and files, which needs no rules.</p>
      )}
      {requests.some(isGuessedWrite) && (
        <Checkbox
          label="I only looked around, and changed nothing"
          hint="The requests that are suggested as writes become reads."
          checked={onlyLooked}
          onChange={setOnlyLooked}
        />
      )}
      {fetchCount > 0 && (
        <Checkbox
          label={`Also list the ${count(fetchCount, 'page and data request')} that you opened`}
          hint="They count as reads. Mark one as a write if opening it changes something, as opening a message marks it read."
          checked={showsFetches}
          onChange={setShowsFetches}
        />
      )}
      <Notice tone="warn">
        {lesson.overflowed && 'The site sent more kinds of request than are listed. Teach it again for the rest.'}
      </Notice>
      {origins.map((seen) => (
        <Checkbox
          key={seen.origin}
          label={`This site signs in at ${seen.origin}`}
          hint="Stored passwords for this site may then be sent there."
          checked={isTrusted(seen)}
          onChange={(checked) => setTrusted({ ...trusted, [seen.origin]: checked })}
        />
      ))}
      {run_ids.length > 0 && (
        <Checkbox
          label={`Resume the ${count(run_ids.length, 'run')} that could not read the name`}
          checked={resuming}
          onChange={setResuming}
        />
      )}
    </Dialog>
  );
}
