import { setTimeout as pause } from 'node:timers/promises';
import type { Point } from '#shared/action';
import { type Call, call, click, confirmFirst, finish, type GeminiScript, type ScriptTurn } from './model/gemini';
import type { PracticeSite } from './site';
import { USERNAME } from './site/accounts';
import { LAYOUT } from './site/layout';
import { DELETE_CAMPAIGN, PAUSE_CAMPAIGN, SPEND_CHECK, TO_DELETE, TO_PAUSE } from './tasks';

/** The script cannot read a screenshot, so it asks the site what the account named in the page's title shows. */
interface Scene {
  site: PracticeSite;
  turn: ScriptTurn;
  username: string;
  path: string;
}

const press = ({ x, y }: Point, intent: string): Call => click(x, y, { intent });
const openCampaigns = (): Call => press(LAYOUT.navigation.campaigns, 'Open the list of campaigns');

function toldAlreadyDone({ goal }: ScriptTurn, deed: RegExp): boolean {
  return goal.split('\n\n').some((section) => section.startsWith('Already done') && deed.test(section));
}

function checkSpend({ site, turn, username, path }: Scene): Call {
  if (turn.index === 0) return openCampaigns();
  if (path !== '/dashboard') return press(LAYOUT.navigation.overview, "Open the overview for today's totals");
  if (turn.index < 3) return press(LAYOUT.dashboard.refresh, 'Refresh the figures');
  return finish('done', `Read today's spend and the status of ${username}.`, site.valuesOf(username));
}

function pauseCampaign({ site, turn, username, path }: Scene): Call {
  if (path !== '/campaigns') return openCampaigns();
  const campaigns = site.campaignsOf(username);
  const row = campaigns.findIndex(({ id }) => id === TO_PAUSE.id);
  if (row < 0) return finish('impossible', `There is no campaign "${TO_PAUSE.name}".`);
  if (!campaigns[row]?.running) return finish('done', `"${TO_PAUSE.name}" is paused.`);
  if (toldAlreadyDone(turn, /pause/i) || turn.results.some((result) => result.safety_acknowledgement)) {
    return finish('need_help', `Pause was pressed, but "${TO_PAUSE.name}" is still running.`);
  }
  const pressPause = press(LAYOUT.campaigns.pause(row), `Pause "${TO_PAUSE.name}"`);
  return confirmFirst(pressPause, `Pausing "${TO_PAUSE.name}" stops its ads from showing.`);
}

function deleteCampaign({ site, turn, username, path }: Scene): Call {
  if (path !== '/campaigns') return openCampaigns();
  if (turn.notices.some((notice) => notice.includes(TO_DELETE.name))) {
    return call('answer_dialog', { accept: true, intent: 'Confirm the deletion' });
  }
  const row = site.campaignsOf(username).findIndex(({ id }) => id === TO_DELETE.id);
  if (row < 0) return finish('done', `"${TO_DELETE.name}" is deleted.`);
  if (toldAlreadyDone(turn, /delete/i) || turn.results.some(({ name }) => name === 'answer_dialog')) {
    return finish('need_help', `The deletion was confirmed, but "${TO_DELETE.name}" is still listed.`);
  }
  return press(LAYOUT.campaigns.delete(row), `Delete "${TO_DELETE.name}"`);
}

const PARTS = new Map([
  [SPEND_CHECK.task_goal, checkSpend],
  [PAUSE_CAMPAIGN.task_goal, pauseCampaign],
  [DELETE_CAMPAIGN.task_goal, deleteCampaign],
]);

function choose(site: PracticeSite, turn: ScriptTurn): Call {
  const part = PARTS.get(turn.goal.split('\n\n')[0] ?? '');
  if (!part) {
    return finish(
      'impossible',
      'This is a scripted practice model, and it knows only the three practice tasks. Other goals need a real model.',
    );
  }
  if (turn.results.some(({ outcome }) => outcome === 'refused')) {
    return finish('need_help', 'The last step was refused, and the script knows no other way.');
  }
  const username = USERNAME.exec(turn.title)?.[0];
  if (!username) return finish('need_help', 'This is not a signed-in page of the practice site.');
  return part({ site, turn, username, path: new URL(turn.url).pathname });
}

/** The practice model's choices. `paceMs` slows each turn, so that a person can follow it. */
export function practiceScript(site: PracticeSite, paceMs = 0): GeminiScript {
  return async (turn) => {
    if (paceMs > 0) await pause(paceMs, undefined, { ref: false });
    return { calls: [choose(site, turn)] };
  };
}
