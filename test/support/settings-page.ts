import { setTimeout as delay } from 'node:timers/promises';
import { sendJson } from './job-recorder';
import { redirect } from './shop';

export const TOGGLES = {
  checkbox: (isOn) =>
    `<label><input type="checkbox" name="alerts" ${isOn ? 'checked' : ''}> <span class="toggle">Alerts</span></label>`,
  switch: (
    isOn,
  ) => `<input type="hidden" name="alerts" value="${isOn ? 'on' : ''}"><button type="button" role="switch" class="toggle" aria-checked="${isOn}"
    onclick="this.ariaChecked = this.ariaChecked !== 'true'; form.alerts.value = this.ariaChecked === 'true' ? 'on' : ''">Alerts</button>`,
};

/** A campaign form with a toggle and a budget. `state.dropsWrites` makes the site accept a save and ignore it. */
export function buildCampaignRoutes(getState, toggle = 'checkbox') {
  return {
    '/': ({ account }) => {
      const { isOn, budget } = getState(account);
      return `<main><form method="post" action="/campaign">${TOGGLES[toggle](isOn)}
        <label>Budget <input name="budget" value="${budget}"></label><button id="save">Save</button></form></main>`;
    },
    'POST /campaign': async (seen, response) => {
      const state = getState(seen.account);
      const fields = new URLSearchParams(seen.body);
      await delay(state.delayMs ?? 0);
      if (state.failureCount > 0) return sendJson(response, {}, 422);
      if (!state.dropsWrites)
        Object.assign(state, { isOn: fields.get('alerts') === 'on', budget: fields.get('budget') });
      redirect(303, '/')(seen, response);
    },
  };
}

/** Recorded on a form whose toggle is on and whose budget is empty. */
export const CAMPAIGN_STEPS = [
  { clickOn: '.toggle' },
  { clickOn: '[name=budget]' },
  { type: '50' },
  { clickOn: '#save' },
];
