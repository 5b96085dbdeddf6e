import { ArrowLeft, ArrowRight, LoaderCircle, Plus, RotateCw, X } from 'lucide-react';
import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import type { LiveState } from '#shared/live';
import { api } from '../app/api';
import { Stage, USUAL_VIEWPORT, type Target } from '../run/Stage';
import { IconButton } from '../ui/Button';
import { Field } from '../ui/Field';
import { inputSender, type SendInput } from './input';
import { InputSurface } from './InputSurface';
import { PointingSurface, type Pointing } from './PointingSurface';
import { useFrames } from './useFrames';

interface Props {
  profileId: string;
  /** The operator holds the profile, so input is forwarded. */
  controlled: boolean;
  target?: Target;
  /** While given, the operator points at the page instead of using it. */
  pointing?: Pointing;
  /** False leaves the keyboard with the console until the page is clicked. */
  autoFocus?: boolean;
}

export function Browser({ profileId, controlled, target, pointing, autoFocus = true }: Props): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const address = useRef<HTMLInputElement>(null);
  const viewport = useFrames(canvas, profileId, 'full');
  const send = useMemo(() => inputSender(profileId), [profileId]);
  const [state, setState] = useState<LiveState>();
  const [typed, setTyped] = useState<string>();
  useEffect(() => api.subscribe('live.state', { profile_id: profileId }, setState), [profileId]);
  return (
    <>
      {state && (controlled || state.tabs.length > 1) && <TabStrip state={state} controlled={controlled} send={send} />}
      <form
        className="address"
        onSubmit={(event) => {
          event.preventDefault();
          if (typed) send({ kind: 'navigate', url: typed.trim() });
          address.current?.blur();
          canvas.current?.parentElement?.querySelector('textarea')?.focus();
        }}
      >
        <IconButton
          label="Back"
          icon={ArrowLeft}
          disabled={!controlled || !state?.can_go_back}
          onClick={() => send({ kind: 'back' })}
        />
        <IconButton
          label="Forward"
          icon={ArrowRight}
          disabled={!controlled || !state?.can_go_forward}
          onClick={() => send({ kind: 'forward' })}
        />
        <IconButton
          label="Reload"
          icon={state?.loading ? LoaderCircle : RotateCw}
          disabled={!controlled}
          onClick={() => send({ kind: 'reload' })}
        />
        <Field
          ref={address}
          label="Address"
          hideLabel
          readOnly={!controlled}
          value={typed ?? state?.tabs[state.active_tab]?.url ?? ''}
          onChange={setTyped}
          onFocus={(event) => event.target.select()}
          onBlur={() => setTyped(undefined)}
        />
      </form>
      <Stage viewport={viewport ?? USUAL_VIEWPORT} target={target}>
        <canvas ref={canvas} role="img" aria-label="Live page" />
        {pointing && viewport && <PointingSurface {...pointing} viewport={viewport} send={send} />}
        {controlled && viewport && !pointing && (
          <InputSurface
            viewport={viewport}
            cursor={state?.cursor}
            send={send}
            autoFocus={autoFocus}
            onLeave={() => address.current?.focus()}
          />
        )}
      </Stage>
    </>
  );
}

function TabStrip({ state, controlled, send }: { state: LiveState; controlled: boolean; send: SendInput }): ReactNode {
  return (
    <fieldset className="tab-strip" aria-label="Tabs" disabled={!controlled}>
      {state.tabs.map((tab, index) => (
        <div key={index} data-active={index === state.active_tab || undefined}>
          <button
            type="button"
            className="grow truncate"
            title={tab.url}
            aria-current={index === state.active_tab}
            onClick={() => send({ kind: 'switch_tab', index })}
          >
            {tab.title || 'New tab'}
          </button>
          {state.tabs.length > 1 && (
            <IconButton
              label={`Close ${tab.title || 'tab'}`}
              icon={X}
              onClick={() => send({ kind: 'close_tab', index })}
            />
          )}
        </div>
      ))}
      <IconButton label="New tab" icon={Plus} onClick={() => send({ kind: 'new_tab' })} />
    </fieldset>
  );
}
