import type { ReactNode } from 'react';
import { ColumnRole, type RenameQuestion } from '#shared/api/imports';
import type { ImportReport } from '#shared/api/profiles';
import { Button } from '../../ui/Button';
import { Select } from '../../ui/Field';
import { sentence } from '../../ui/format';
import { Notice } from '../../ui/Notice';

const ROLE_NAMES: Partial<Record<ColumnRole, string>> = {
  id: 'Profile id',
  entry_url: 'Entry URL',
  username: 'Site username',
  password: 'Site password',
  proxy_user: 'Proxy username',
  totp: 'TOTP key',
  field: 'Account field',
  ignore: 'Leave out',
};
const ROLES = ColumnRole.options.map((value) => ({ value, label: ROLE_NAMES[value] ?? sentence(value) }));
const UNANSWERED = { value: '', label: 'Choose…' } as const;
/** No label contains a line break. */
const ADDITIONAL = { value: '\n', label: 'An additional account' };

type Mapping = Record<string, ColumnRole>;

interface ColumnMappingProps {
  report: ImportReport;
  mapping: Mapping;
  onChange: (mapping: Mapping) => void;
}

/** A role control for each column. A column that has a question starts without a role. */
export function ColumnMapping({ report, mapping, onChange }: ColumnMappingProps): ReactNode {
  const questions = report.column_questions.filter(({ name }) => !Object.hasOwn(mapping, name));
  const ignoreRemaining = (): void =>
    onChange({ ...mapping, ...Object.fromEntries(questions.map(({ name }) => [name, 'ignore'])) });
  const getChoice = (name: string, role: ColumnRole): ColumnRole =>
    (Object.hasOwn(mapping, name) && mapping[name]) || role;
  return (
    <>
      {questions.length > 0 && (
        <div className="row fleet-question">
          <Notice tone="warn">
            Say what the marked columns hold. An account field is not secret: exports and models get it.
          </Notice>
          <Button onClick={ignoreRemaining}>Leave out the marked</Button>
        </div>
      )}
      <div className="fleet-mapping" role="group" aria-label="Columns">
        {report.columns.map(({ name, role }) => {
          const question = questions.find((candidate) => candidate.name === name);
          return (
            <Select<ColumnRole | ''>
              key={name}
              label={name}
              options={question ? [UNANSWERED, ...ROLES] : ROLES}
              value={question ? '' : getChoice(name, role)}
              error={question?.reason}
              onChange={(next) => next && onChange({ ...mapping, [name]: next })}
            />
          );
        })}
      </div>
    </>
  );
}

export interface RenameAnswers {
  renames: Record<string, string | null>;
  unmatched?: 'add' | 'rename';
}

interface RenameQuestionsProps {
  questions: RenameQuestion[];
  answers: RenameAnswers;
  onChange: (answers: RenameAnswers) => void;
}

/** Every row that is or could be a rename, so that one which Belay inferred can be overruled too. */
export function RenameQuestions({ questions, answers, onChange }: RenameQuestionsProps): ReactNode {
  if (questions.length === 0) return null;
  const openCount = questions.filter(({ answer }) => answer === undefined).length;
  return (
    <>
      {openCount > 0 && (
        <div className="row fleet-question">
          <Notice tone="warn">These profiles have accounts that no row names. Say which rows rename one.</Notice>
          {openCount > 1 && (
            <>
              <Button onClick={() => onChange({ ...answers, unmatched: 'rename' })}>Rename all</Button>
              <Button onClick={() => onChange({ ...answers, unmatched: 'add' })}>Add all</Button>
            </>
          )}
        </div>
      )}
      <div className="fleet-mapping fleet-renames" role="group" aria-label="Renames">
        {questions.map(({ row, profile_id, label, candidates, answer }) => (
          <Select
            key={row}
            label={`Row ${row}: “${label}” in ${profile_id}`}
            options={[
              ...(answer === undefined ? [UNANSWERED] : []),
              ...candidates.map((value) => ({ value, label: `Renames “${value}”` })),
              ADDITIONAL,
            ]}
            value={answer === null ? ADDITIONAL.value : (answer ?? '')}
            onChange={(next) =>
              onChange({ ...answers, renames: { ...answers.renames, [row]: next === ADDITIONAL.value ? null : next } })
            }
          />
        ))}
      </div>
    </>
  );
}
