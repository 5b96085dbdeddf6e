import { Hand } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useQuery } from '../app/query';
import { subjectOf } from '../run/values';
import { QuestionDialog } from './QuestionDialog';

/** Puts the questions of open browsers to the operator, one at a time. One that is put off stays as a line. */
export function LiveQuestions({ profileId }: { profileId?: string }): ReactNode {
  const [putOff, setPutOff] = useState<string[]>([]);
  const all = useQuery('questions.list', { only_live: true }, ['questions']).data ?? [];
  const open = all.filter((question) => (profileId ?? question.profile_id) === question.profile_id);
  const asked = open.find(({ id }) => !putOff.includes(id));
  const [first] = open;
  if (asked) return <QuestionDialog key={asked.id} question={asked} onClose={() => setPutOff([...putOff, asked.id])} />;
  return (
    first && (
      <div className="banner" data-tone="warn">
        <Hand aria-hidden className="toned" />
        <strong>{subjectOf(first)} is waiting for you</strong>
        <span className="grow truncate">{first.title}</span>
        <button type="button" className="link" onClick={() => setPutOff([])}>
          Answer
        </button>
      </div>
    )
  );
}
