import { Pencil, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Price } from '#shared/settings';
import { api } from '../app/api';
import { Button, IconButton } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Field } from '../ui/Field';
import { sentence } from '../ui/format';
import { Section } from '../ui/Layout';

const PARTS = ['input', 'cached', 'output'] as const;

export function Prices({ prices }: { prices: Record<string, Price> }): ReactNode {
  const [editing, setEditing] = useState<string>();
  return (
    <Section title="Prices" hint="US dollars per million tokens. Costs and cost limits are counted from these.">
      <table className="prices">
        <thead>
          <tr>
            <th>Model</th>
            {PARTS.map((part) => (
              <th key={part}>{sentence(part)}</th>
            ))}
            <td />
          </tr>
        </thead>
        <tbody>
          {Object.entries(prices).map(([model, price]) => (
            <tr key={model}>
              <td>{model === '*' ? 'Any other model' : model}</td>
              {PARTS.map((part) => (
                <td key={part}>{price[part]}</td>
              ))}
              <td>
                <IconButton label={`Edit the price of ${model}`} icon={Pencil} onClick={() => setEditing(model)} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <div>
        <Button icon={Plus} onClick={() => setEditing('')}>
          Add a price
        </Button>
      </div>
      {editing !== undefined && <PriceDialog prices={prices} model={editing} onClose={() => setEditing(undefined)} />}
    </Section>
  );
}

function PriceDialog({
  prices,
  model,
  onClose,
}: {
  prices: Record<string, Price>;
  model: string;
  onClose: () => void;
}): ReactNode {
  const [id, setId] = useState(model);
  const [typed, setTyped] = useState(
    Object.fromEntries(PARTS.map((part) => [part, String(prices[model]?.[part] ?? '')])),
  );
  const price = Object.fromEntries(PARTS.map((part) => [part, Number(typed[part])]));
  return (
    <Dialog
      title="Price per million tokens"
      submitLabel="Save"
      onClose={onClose}
      onSubmit={() => api.call('settings.set', { key: 'model.prices', value: { ...prices, [id.trim()]: price } })}
    >
      <Field label="Model" required readOnly={model !== ''} value={id} onChange={setId} />
      <div className="columns">
        {PARTS.map((part) => (
          <Field
            key={part}
            label={sentence(part)}
            type="number"
            min={0}
            step="any"
            required
            value={typed[part] ?? ''}
            onChange={(text) => setTyped({ ...typed, [part]: text })}
          />
        ))}
      </div>
    </Dialog>
  );
}
