import { useState, type ReactNode } from 'react';
import type { Point } from '#shared/action';
import type { OutputOf } from '#shared/api/index';
import type { AnchorMethod } from '#shared/model/anchor';
import type { OutputType } from '#shared/output';
import { attempt } from '../../app/action';
import { api } from '../../app/api';
import { Dialog } from '../../ui/Dialog';
import { Field, Select } from '../../ui/Field';
import { Facts } from '../../ui/Layout';

export interface PointedValue extends OutputOf<'recording.point'> {
  point: Point;
  as: Exclude<OutputType, 'file'>;
}

interface Props {
  profileId: string;
  value: PointedValue;
  onClose: () => void;
}

const METHOD_LABELS: Record<AnchorMethod, string> = {
  label: 'Its label, or the name of its row',
  position: 'Its position in the list',
  selector: 'A CSS selector',
};

/** Names the value that the operator pointed at, and shows how it will be found again. */
export function OutputDialog({ profileId, value, onClose }: Props): ReactNode {
  const { point, as, text, label, methods } = value;
  const [name, setName] = useState(
    () =>
      label
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu)
        ?.join('_') ?? '',
  );
  const [method, setMethod] = useState(methods[0]);
  const [found, setFound] = useState<OutputOf<'recording.point'>>(value);
  const pointing = { profile_id: profileId, point, as };
  const selector = method === 'selector' ? found.selector : undefined;

  function changeMethod(chosen: AnchorMethod): void {
    setMethod(chosen);
    attempt(api.call('recording.point', { ...pointing, method: chosen }).then(setFound));
  }

  return (
    <Dialog
      title="Read this value"
      submitLabel="Read it"
      submitDisabled={!name.trim() || selector?.trim() === ''}
      onSubmit={(options) => api.call('recording.point', { ...pointing, name, method, selector }, options)}
      onClose={onClose}
    >
      <Facts facts={{ 'Shows now': <strong>{text}</strong>, 'Read from': selector === undefined && found.source }} />
      <Field label="Output name" hint="Its column in the results." value={name} onChange={setName} />
      {method && methods.length > 1 && (
        <Select
          label="Find it again by"
          options={methods.map((each) => ({ value: each, label: METHOD_LABELS[each] }))}
          value={method}
          onChange={changeMethod}
        />
      )}
      {selector !== undefined && (
        <Field
          label="CSS selector"
          hint="It must match only this value."
          value={selector}
          onChange={(typed) => setFound({ ...found, selector: typed })}
        />
      )}
    </Dialog>
  );
}
