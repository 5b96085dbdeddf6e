import { useState, type ReactNode } from 'react';
import { Action, getTargetElement } from '#shared/action';
import type { ElementDescriptor } from '#shared/descriptor';
import { messageOf } from '#shared/errors';
import { formatExpectation } from '#shared/format/expectation';
import type { RoutineStep } from '#shared/routine';
import { validate } from '#shared/validate';
import { Dialog } from '../../ui/Dialog';
import { Checkbox, Field, TextArea } from '../../ui/Field';
import { Tabs } from '../../ui/Tabs';

const VIEWS = [
  { id: 'form', title: 'Form' },
  { id: 'json', title: 'JSON' },
] as const;
const OWN_TEXTS = { text: 'Text', option: 'Option', url: 'Address', name: 'Output' };
const CLUES = {
  name: 'Name of the element',
  label: 'Label',
  nearby: 'Row or card',
  column: 'Column',
  section: 'Under the heading',
  suffix: 'Words after the value',
};

/** A field for each of the titled texts that `of` has. */
function TextFields<Of extends object>(props: { of: Of; titles: object; onChange: (changed: Of) => void }): ReactNode {
  const { of, titles, onChange } = props;
  const [present] = useState(
    () => new Set(Object.entries(of).flatMap(([key, value]) => (value === '' && key === 'name' ? [] : key))),
  );
  return Object.entries(titles).map(([key, label]: [string, string]) => {
    const value: unknown = of[key as keyof Of];
    if (typeof value !== 'string' || !present.has(key)) return null;
    const Control = key === 'text' ? TextArea : Field;
    return <Control key={key} label={label} value={value} onChange={(text) => onChange({ ...of, [key]: text })} />;
  });
}

/** The id or address of the element that was recorded would lead back to it when the renamed one is missing. */
function withoutStaleClues(element: ElementDescriptor, initial: Action): ElementDescriptor {
  const recorded = getTargetElement(initial);
  if (!recorded) return element;
  const isSame = element.name === recorded.name && element.label === recorded.label;
  return { ...element, attributes: isSame ? recorded.attributes : undefined };
}

interface Props {
  title: string;
  step: RoutineStep;
  onSave: (step: RoutineStep) => Promise<unknown>;
  onClose: () => void;
}

export function StepDialog({ title, step: { action: initial, expect }, onSave, onClose }: Props): ReactNode {
  const [keepsExpectation, setKeepsExpectation] = useState(true);
  const [action, setAction] = useState(initial);
  const [json, setJson] = useState<string>();
  const edited = (): Action => validate(Action, json === undefined ? action : JSON.parse(json));
  const [problem, setProblem] = useState<string>();
  const element = getTargetElement(action);

  function show(view: 'form' | 'json'): void {
    try {
      const valid = edited();
      setAction(valid);
      setJson(view === 'json' ? JSON.stringify(valid, null, 2) : undefined);
      setProblem(undefined);
    } catch (error) {
      setProblem(messageOf(error));
    }
  }

  return (
    <Dialog
      title={title}
      size="medium"
      submitLabel="Keep the change"
      onSubmit={async () => onSave({ action: edited(), expect: keepsExpectation ? expect : undefined })}
      onClose={onClose}
    >
      <Tabs label="View" tabs={VIEWS} value={json === undefined ? 'form' : 'json'} onChange={show} />
      {json === undefined ? (
        <>
          <TextFields of={action} titles={OWN_TEXTS} onChange={setAction} />
          {action.kind === 'set_checked' && (
            <Checkbox
              label="Turn it on"
              checked={action.checked}
              onChange={(checked) => setAction({ ...action, checked })}
            />
          )}
          {element && 'target' in action && (
            <>
              <TextFields
                of={element}
                titles={CLUES}
                onChange={(changed) =>
                  setAction({ ...action, target: { element: withoutStaleClues(changed, initial) } })
                }
              />
              <Field
                label="CSS selector"
                hint="The last resort. If given, it finds the element in place of the name and label."
                value={element.selector ?? ''}
                onChange={(selector) =>
                  setAction({ ...action, target: { element: { ...element, selector: selector || undefined } } })
                }
              />
            </>
          )}
          {formatExpectation(expect) && (
            <Checkbox
              label="Expect what the recording caused"
              hint={formatExpectation(expect)}
              checked={keepsExpectation}
              onChange={setKeepsExpectation}
            />
          )}
          <p className="muted small">
            {'{{name}} is filled from a run’s inputs, and {{account.field}} from its account. The JSON has every clue.'}
          </p>
        </>
      ) : (
        <div className="step-json">
          <TextArea label="Step as JSON" hideLabel rows={14} value={json} error={problem} onChange={setJson} />
        </div>
      )}
    </Dialog>
  );
}
