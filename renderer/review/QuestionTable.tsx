import { CircleCheck, Hand, TriangleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Question } from '#shared/question';
import { QUESTION_TITLES, QuestionDialog } from '../questions/QuestionDialog';
import { subjectOf } from '../run/values';
import { Badge } from '../ui/Badge';
import { sentence } from '../ui/format';
import { EmptyState } from '../ui/Layout';
import { RelativeTime } from '../ui/RelativeTime';
import { Table, type Column } from '../ui/Table';
import { resumeAfter } from './decisions';
import { useAdvancing } from '../ui/useAdvancing';

type Pending = Question & { live: boolean };

const COLUMNS: Column<Pending>[] = [
  {
    title: 'Run',
    width: '90px',
    cell: ({ live }) => (
      <Badge tone="warn" icon={live ? Hand : TriangleAlert}>
        {live ? 'Waiting' : 'Stopped'}
      </Badge>
    ),
  },
  { title: 'Account', cell: (question) => <strong>{subjectOf(question)}</strong> },
  { title: 'Action and target', width: 'minmax(200px, 2.5fr)', cell: (question) => question.title },
  { title: 'Kind', cell: ({ permission, kind }) => (permission ? sentence(permission) : QUESTION_TITLES[kind]) },
  {
    title: 'Address',
    width: 'minmax(120px, 1.5fr)',
    cell: (question) => <span className="muted">{question.url}</span>,
  },
  { title: 'Asked', width: '76px', align: 'end', cell: (question) => <RelativeTime at={question.asked_at} /> },
];

export function QuestionTable({ questions }: { questions: Pending[] }): ReactNode {
  const [active, setActive] = useAdvancing(questions, ({ id }) => id);
  const [opened, setOpened] = useState<Pending>();
  const open = (question: Pending): void => {
    setActive(question);
    setOpened(question);
  };
  return (
    <>
      <Table
        label="Approvals and questions"
        rows={questions}
        columns={COLUMNS}
        rowKey={({ id }) => id}
        active={active?.id}
        onActive={setActive}
        onOpen={open}
        openOnClick
        autoFocus
        empty={
          <EmptyState icon={CircleCheck} title="Nothing waits for an answer">
            Sensitive actions, unknown requests and writes with an unknown outcome are put to you here.
          </EmptyState>
        }
      />
      {opened && (
        <QuestionDialog
          key={opened.id}
          question={opened}
          onAnswered={
            questions.find(({ id }) => id === opened.id)?.live ? undefined : (choice) => resumeAfter(opened, choice)
          }
          onClose={() => setOpened(undefined)}
        />
      )}
    </>
  );
}
