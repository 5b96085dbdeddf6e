import './questions.css';
import { useEffect, useState, type KeyboardEvent, type ReactNode } from 'react';
import { CHOICES, type Answer, type Question } from '#shared/question';
import { useAction } from '../app/action';
import { api } from '../app/api';
import { Screenshot } from '../run/Stage';
import { Badge } from '../ui/Badge';
import { Button, type ButtonProps } from '../ui/Button';
import { Modal } from '../ui/Dialog';
import { Field, Select } from '../ui/Field';
import { sentence } from '../ui/format';
import { matchesKeys } from '../ui/keys';
import { Facts } from '../ui/Layout';
import { Notice } from '../ui/Notice';

/** A click or key meant for what was there a moment ago must not answer a question that nobody has read. */
const ARMING_MILLISECONDS = 400;

export const QUESTION_TITLES: Record<Question['kind'], string> = {
  approval: 'Approve this action?',
  request_class: 'What does this request do?',
  uncertain_write: 'Did this write happen?',
  dialog: 'The page asks',
  file_chooser: 'The page asks for a file',
  http_auth: 'The site asks for a login',
  toggle_intent: 'Should this step turn it on or off?',
  typing_intent: 'Should this step replace the text?',
};

const BUTTONS: Record<Answer['choice'], Pick<ButtonProps, 'variant' | 'keys'> & { title: string }> = {
  approve: { title: 'Approve', keys: 'A', variant: 'primary' },
  deny: { title: 'Deny', keys: 'D' },
  read: { title: 'It only reads', keys: 'R' },
  background: { title: 'It is background', keys: 'B' },
  ignore: { title: 'It is noise: drop it', keys: 'I' },
  write: { title: 'It changes something', keys: 'W' },
  happened: { title: 'It happened', keys: 'Y' },
  did_not_happen: { title: 'It did not happen', keys: 'D' },
  accept: { title: 'OK', keys: 'Mod+Enter', variant: 'primary' },
  dismiss: { title: 'Cancel' },
  choose: { title: 'Choose', keys: 'Mod+Enter', variant: 'primary' },
  sign_in: { title: 'Sign in', keys: 'Mod+Enter', variant: 'primary' },
  cancel: { title: 'Cancel' },
  on: { title: 'Turn it on', keys: 'N' },
  off: { title: 'Turn it off', keys: 'F' },
  append: { title: 'Add to the text', keys: 'A' },
  replace: { title: 'Replace the text', keys: 'R' },
};

/** One request of several can get an answer of its own. */
const REQUEST_OPTIONS = [
  { value: 'same' as const, label: 'As answered below' },
  ...CHOICES.request_class.map((value) => ({ value, label: BUTTONS[value].title })),
];

const FOOTNOTES: Partial<Record<Question['kind'], string>> = {
  approval: 'An approval holds for this account, action and target, once.',
  request_class: 'The answer becomes a rule of the site, for this operation only.',
  uncertain_write: 'Look at the site first. If it did not happen, the run may send it again.',
  toggle_intent: 'The answer is written into the routine, and holds for every account.',
  typing_intent: 'The answer is written into the routine, and holds for every account.',
};

interface Props {
  question: Question;
  onAnswered?: (choice: Answer['choice']) => Promise<unknown>;
  /** After an answer, and when the operator puts the question off. */
  onClose: () => void;
}

/** Asks a question of any kind. Give it the question's id as its `key`. */
export function QuestionDialog({ question, onAnswered, onClose }: Props): ReactNode {
  const { kind, screenshot, requests = [] } = question;
  const [typed, setTyped] = useState<Omit<Answer, 'choice'>>({ text: question.default_text });
  const [armed, setArmed] = useState(false);
  // Letters that were meant for the field that had the focus are no answer.
  const [wasTyping] = useState(() => document.activeElement?.matches('input, textarea'));
  const action = useAction();
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMING_MILLISECONDS);
    return () => clearTimeout(timer);
  }, []);

  const answer = (choice: Answer['choice']): Promise<boolean> =>
    action.run(async () => {
      const chooser = { title: question.title, kind: question.multiple ? 'files' : 'file' } as const;
      const paths = choice === 'choose' ? await api.call('shell.choose_paths', chooser) : undefined;
      if (paths?.length === 0) return;
      await api.call('questions.answer', { id: question.id, choice, paths, ...typed });
      await onAnswered?.(choice);
      onClose();
    });

  function keysOf(choice: Answer['choice']): string | undefined {
    const { keys } = BUTTONS[choice];
    return wasTyping && keys?.length === 1 ? undefined : keys;
  }

  function press({ nativeEvent, target }: KeyboardEvent): void {
    // As in a browser's own prompt, Enter in a field sends what was typed.
    const entered = target instanceof HTMLInputElement && nativeEvent.key === 'Enter' && !nativeEvent.isComposing;
    const choice = CHOICES[kind].find((one) => entered || matchesKeys(nativeEvent, keysOf(one) ?? ''));
    if (choice && armed && !nativeEvent.repeat) void answer(choice);
  }

  const field = (key: 'text' | 'username' | 'password', label: string): ReactNode => (
    <Field
      label={label}
      type={key === 'password' ? key : 'text'}
      value={typed[key] ?? ''}
      onChange={(value) => setTyped({ ...typed, [key]: value })}
      onFocus={(event) => event.target.select()}
    />
  );

  return (
    <div onKeyDown={press}>
      <Modal title={QUESTION_TITLES[kind]} size={screenshot ? 'large' : 'medium'} onClose={onClose}>
        <div className="dialog-body question">
          {screenshot && (
            <Screenshot
              hash={screenshot}
              label="The page when the question came up"
              viewport={question.viewport}
              target={question}
            />
          )}
          <div className="stack">
            {question.title !== QUESTION_TITLES[kind] && requests.length < 2 && <h3>{question.title}</h3>}
            {question.detail && <p>{question.detail}</p>}
            <Facts
              facts={{
                Account: question.account_label && <strong>{question.account_label}</strong>,
                Profile: question.profile_id,
                'Counts as': question.permission && <Badge tone="warn">{sentence(question.permission)}</Badge>,
                Address: question.url,
                Fields: requests.length === 1 && requests[0]?.rule.signature?.fields.join(', ').slice(0, 300),
              }}
            />
            {requests.length > 1 &&
              requests.map(({ description }, index) => (
                <Select
                  key={index}
                  label={description}
                  options={REQUEST_OPTIONS}
                  value={typed.choices?.[index] ?? 'same'}
                  onChange={(value) =>
                    setTyped({
                      choices: requests.map((_, other) =>
                        other === index ? (value === 'same' ? null : value) : (typed.choices?.[other] ?? null),
                      ),
                    })
                  }
                />
              ))}
            {question.default_text !== undefined && field('text', 'Your answer')}
            {kind === 'http_auth' && field('username', 'Username')}
            {kind === 'http_auth' && field('password', 'Password')}
          </div>
        </div>
        <Notice tone="bad">{action.error}</Notice>
        <div className="dialog-foot">
          <span className="grow muted small">{FOOTNOTES[kind]}</span>
          {CHOICES[kind].toReversed().map((choice) => {
            const { title, variant } = BUTTONS[choice];
            return (
              <Button
                key={choice}
                variant={variant}
                keys={keysOf(choice)}
                disabled={!armed}
                onClick={() => answer(choice)}
              >
                {title}
              </Button>
            );
          })}
        </div>
      </Modal>
    </div>
  );
}
