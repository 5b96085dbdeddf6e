import type { Environment } from '#shared/environment';
import type { EventOf } from '#shared/events';
import { wasAccepted } from '#shared/ledger';
import { isTextAction } from '#shared/model/action-traits';
import type { Output } from '#shared/output';
import type { Settings, Vendor } from '#shared/settings';
import { createServiceFetch } from '../network/service-fetch';
import { createModelPlanner, vendorOf } from '../planners/models';
import type { ModelOptions, Planner } from '../planners/planner';
import { createRoutinePlanner } from '../planners/routine';
import { trustedCertificates } from '../profiles/echo';
import { halt } from '../sessions/halt';
import type { Vault } from '../store/vault';
import type { RunContext } from './run-context';
import { claimRepair, handoverNotice, mayBeRepaired } from './repair';

/** What a client's environment says of a vendor. */
export function vendorEnvironment(
  vendor: Vendor,
  environment: Environment,
): { key?: string; baseUrl?: string; variable: string } {
  return {
    gemini: {
      key: environment.GEMINI_API_KEY ?? environment.GOOGLE_API_KEY,
      baseUrl: environment.GOOGLE_GEMINI_BASE_URL,
      variable: 'GEMINI_API_KEY',
    },
    openai: { key: environment.OPENAI_API_KEY, baseUrl: environment.OPENAI_BASE_URL, variable: 'OPENAI_API_KEY' },
    anthropic: {
      key: environment.ANTHROPIC_API_KEY,
      baseUrl: environment.ANTHROPIC_BASE_URL,
      variable: 'ANTHROPIC_API_KEY',
    },
  }[vendor];
}

/** Throws the `model_error` stop when there is no key that may be used. */
export function modelOptions(model: string, settings: Settings, vault: Vault, environment: Environment): ModelOptions {
  const vendor = vendorOf(model);
  const { key, baseUrl, variable } = vendorEnvironment(vendor, environment);
  if (baseUrl && !key)
    throw halt(
      'model_error',
      `The environment sets a base URL without ${variable}. A stored key is never sent to such an address.`,
      'model',
    );
  const apiKey = key ?? vault.get(`${vendor}.api_key`);
  if (!apiKey)
    throw halt('model_error', `There is no API key for ${model}. Add one in Settings, or set ${variable}.`, 'model');
  const prices = settings['model.prices'];
  return {
    vendor,
    model,
    apiKey,
    baseUrl: baseUrl ?? settings[`${vendor}.base_url`],
    price: prices[model] ?? prices['*'] ?? { input: 5, output: 25, cached: 0.5 },
    apiVersion: settings['model.api_version'],
    injectionDetection: settings['model.injection_detection'],
    store: settings['model.store'],
  };
}

export interface Plan {
  planner: Planner;
  /** Where to enter the site. */
  url: string;
  /** Values that a routine read before the step that it resumes at. */
  carried: Output;
}

/** A draft that a page saves while its form is being filled is no place to go on from: the form would be half empty. */
function fillsForm({ action, element }: EventOf<'action_proposed'>): boolean {
  if (isTextAction(action)) return !action.press_enter;
  return (
    action?.kind === 'select' ||
    action?.kind === 'set_checked' ||
    /^(textbox|checkbox|radio|combobox|option)$/.test(action?.kind === 'click' ? (element?.role ?? '') : '')
  );
}

/** A routine goes on after its last finished write, from the page that followed it. Without one it starts over. */
function routineResumption(context: RunContext): { firstStep: number; url: string | undefined; carried: Output } {
  const { priorEvents, services, accountKey, journal } = context;
  const written = new Set(services.store.ledger.done(accountKey, journal.run).map(({ action_id }) => action_id));
  const proposed = priorEvents.filter((event) => event.type === 'action_proposed');
  const last = proposed.findLast((event) => written.has(event.action_id) && !fillsForm(event));
  if (last?.routine_step === undefined) return { firstStep: 0, url: undefined, carried: {} };
  const ended = priorEvents.filter((event) => event.type === 'action_ended');
  const pages = priorEvents.filter(
    (event): event is EventOf<'page_observed'> => event.type === 'page_observed' && event.url.startsWith('http'),
  );
  const finished = ended.some(({ action_id, outcome }) => action_id === last.action_id && outcome === 'done');
  const after = finished ? pages.find(({ seq, step }) => seq > last.seq && step === last.step) : undefined;
  const carried: Output = {};
  for (const { action, action_id, seq } of proposed) {
    const value = ended.find((event) => event.action_id === action_id)?.value;
    if (action?.kind === 'read' && seq < last.seq && value !== undefined) carried[action.name] = value;
  }
  return {
    firstStep: last.routine_step + 1,
    url: (after ?? pages.findLast(({ seq }) => seq < last.seq))?.url,
    carried,
  };
}

/** Throws the `model_error` stop when there is no model that the run may use. */
function ownModel({ origin, services, client }: RunContext): ModelOptions {
  const settings = services.settings.read();
  const model = origin.model ?? origin.contract.model ?? client.environment.GEMINI_MODEL ?? settings['model.id'];
  return modelOptions(model, settings, services.store.vault, client.environment);
}

/** Throws at once when the model cannot be used, so that no browser is opened for nothing. */
export function makePlan(context: RunContext): Promise<Plan> {
  const { scope, routine, actor, journal } = context;
  const { start_url: url = '' } = scope.contract;
  if (routine && actor === 'routine') {
    const resumption = routineResumption(context);
    return Promise.resolve({
      planner: createRoutinePlanner(routine, resumption.firstStep),
      url: resumption.url ?? url,
      carried: resumption.carried,
    });
  }
  const options = ownModel(context);
  journal.keepSecret(options.apiKey);
  return trustedCertificates(context.services.settings.read())
    .then((certificates) => createServiceFetch({ environment: context.client.environment, certificates }))
    .then((fetch) => createModelPlanner({ ...options, fetch }))
    .then((planner) => ({ planner, url, carried: {} }));
}

/** Lets a model finish a run whose routine drifted, if there is one and this is the run that may have it. */
export function handToModel(context: RunContext, drift: string): boolean {
  let model: string;
  try {
    ({ model } = ownModel(context));
  } catch {
    return false;
  }
  if (!mayBeRepaired(context) || !claimRepair(context)) return false;
  context.notices.push(handoverNotice(context, drift));
  context.journal.record({ type: 'routine_drifted', detail: drift, model });
  return true;
}

/** What a fresh conversation must know so that it does nothing twice. */
export function alreadyDone({ services, accountKey, journal, priorEvents }: RunContext): string[] {
  const writes = services.store.ledger
    .done(accountKey, journal.run)
    .map(
      (write) =>
        `${write.description} (the site ${wasAccepted(write) ? 'accepted' : 'may have accepted'} ${write.method} ${write.url}).`,
    );
  const files = priorEvents.flatMap((event) =>
    event.type === 'file_saved' ? [`A file was saved from ${event.source}.`] : [],
  );
  return [...writes, ...files];
}
