import { Search } from 'lucide-react';
import { useId, type ComponentProps, type ReactNode } from 'react';

interface Labelled {
  label: string;
  /** Keeps the label for assistive technology only. */
  hideLabel?: boolean;
  hint?: ReactNode;
  error?: string;
}

type Control<Tag extends 'input' | 'textarea' | 'select', Value = string> = Labelled &
  Omit<ComponentProps<Tag>, 'value' | 'onChange'> & { value: Value; onChange: (value: Value) => void };

interface Wiring {
  id: string;
  'aria-invalid': boolean;
  'aria-describedby'?: string;
}

function Frame({
  label,
  hideLabel,
  hint,
  error,
  children,
}: Labelled & { children: (wiring: Wiring) => ReactNode }): ReactNode {
  const id = useId();
  const note = error ?? hint;
  return (
    <div className="field">
      <label htmlFor={id} className={hideLabel ? 'visually-hidden' : undefined}>
        {label}
      </label>
      {children({ id, 'aria-invalid': !!error, 'aria-describedby': note ? `${id}-note` : undefined })}
      {note && (
        <div id={`${id}-note`} className={error ? 'field-error' : 'field-hint'}>
          {note}
        </div>
      )}
    </div>
  );
}

export function Field({ label, hideLabel, hint, error, onChange, ...rest }: Control<'input'>): ReactNode {
  return (
    <Frame {...{ label, hideLabel, hint, error }}>
      {(wiring) => (
        <input spellCheck={false} onChange={(event) => onChange(event.target.value)} {...wiring} {...rest} />
      )}
    </Frame>
  );
}

export function TextArea({ label, hideLabel, hint, error, onChange, ...rest }: Control<'textarea'>): ReactNode {
  return (
    <Frame {...{ label, hideLabel, hint, error }}>
      {(wiring) => (
        <textarea spellCheck={false} onChange={(event) => onChange(event.target.value)} {...wiring} {...rest} />
      )}
    </Frame>
  );
}

type SelectProps<Value> = Control<'select', Value> & { options: readonly (Value | { value: Value; label: string })[] };

export function Select<Value extends string>({
  label,
  hideLabel,
  hint,
  error,
  onChange,
  options,
  ...rest
}: SelectProps<Value>): ReactNode {
  return (
    <Frame {...{ label, hideLabel, hint, error }}>
      {(wiring) => (
        <select onChange={(event) => onChange(event.target.value as Value)} {...wiring} {...rest}>
          {options
            .map((option) => (typeof option === 'string' ? { value: option, label: option } : option))
            .map((option) => (
              <option key={option.value} value={option.value}>
                {option.label}
              </option>
            ))}
        </select>
      )}
    </Frame>
  );
}

interface CheckboxProps extends Omit<Labelled, 'error'> {
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
}

export function Checkbox({ label, hideLabel, hint, onChange, ...rest }: CheckboxProps): ReactNode {
  return (
    <div className="checkbox">
      <label>
        <input type="checkbox" onChange={(event) => onChange(event.target.checked)} {...rest} />
        <span className={hideLabel ? 'visually-hidden' : undefined}>{label}</span>
      </label>
      {hint && <div className="field-hint">{hint}</div>}
    </div>
  );
}

/** The `/` key focuses the screen's search field. */
export function SearchField(props: Control<'input'>): ReactNode {
  return (
    <div className="search">
      <Search aria-hidden />
      <Field type="search" hideLabel placeholder={props.label} {...props} />
    </div>
  );
}
