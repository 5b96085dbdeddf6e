import type { Action, Point, Size } from '#shared/action';
import { hostOf } from '#shared/domains';
import type { PageDialog } from '#shared/live';
import { ACTION_TRAITS, isTextAction } from '#shared/model/action-traits';
import type { ElementFacts, PageFacts } from '#shared/page';
import { isSensitive, permits, type WritePermission } from '#shared/permissions';
import type { Stop } from '#shared/stops';
import { isWebUrl, pageAllowed } from './domains';
import { classifyEnter, classifyPress, classifyQuestion } from './element-class';
import { fieldKind } from './field-kind';
import { classifyPage } from './page-class';
import { spaced } from './request-words';
import { forbidden, stopVerdict, type Scope } from './scope';
import { saysOnly } from './words';

export interface ActionContext {
  /** The action's target, or the focused element for keys. */
  element: ElementFacts | null;
  frameUrl: string | null;
  page: PageFacts;
  viewport: Size;
  dialog: PageDialog | null;
}

export type ActionJudgement =
  | { verdict: 'allow'; permission: WritePermission | null; needsApproval: boolean }
  /** The planner is told why, and the run goes on. */
  | { verdict: 'refuse'; detail: string }
  | { verdict: 'stop'; stop: Stop };

const MODIFIER = /^(Shift|Control|ControlOrMeta|Alt|Meta)$/;
const MOVING_KEY = /^(Tab|Escape|Enter|Home|End|PageUp|PageDown|Arrow\w+)$/;

const refuse = (detail: string): ActionJudgement => ({ verdict: 'refuse', detail });

function pointsOf(action: Action): Point[] {
  const targets = [
    'target' in action ? action.target : undefined,
    ...(action.kind === 'drag' ? [action.to, ...(action.via ?? [])] : []),
  ];
  return targets.filter((target) => target !== undefined && 'x' in target);
}

function keysOf(action: Action): string[] {
  if (action.kind === 'press') return action.keys;
  return action.kind === 'key_down' ? [action.key] : [];
}

/** Any key but those that move the focus or the caret: letters, and also the chords that paste, cut or copy. */
function edits(action: Action): boolean {
  if (action.kind === 'click') return action.button === 'middle';
  return (
    ACTION_TRAITS[action.kind].editsField || keysOf(action).some((key) => !MOVING_KEY.test(key) && !MODIFIER.test(key))
  );
}

function fieldProblem({ contract }: Scope, element: ElementFacts, action: Action): string | null {
  const { field } = element;
  if (!field) return null;
  const toggles =
    (field.type === 'checkbox' || field.type === 'radio') &&
    (ACTION_TRAITS[action.kind].pressesPointer || action.kind === 'mouse_up');
  if (!edits(action) && !toggles) return null;
  const kind = fieldKind(field);
  if (kind === 'password' || kind === 'new_password') return 'The agent never types into a password field.';
  if (kind === 'card') return 'The agent never types into a card field.';
  if (kind === 'captcha') return 'A CAPTCHA is for a person to answer.';
  const labels = [element.name, field.autocomplete, ...field.labels].map((label) => ` ${spaced(label)} `);
  const blocked = contract.blocked_fields.find((name) => {
    const words = spaced(name);
    return words !== '' && labels.some((label) => label.includes(/^[ -~]+$/.test(words) ? ` ${words} ` : words));
  });
  return blocked ? `The field "${blocked}" is in the task's blocked_fields.` : null;
}

/** Whether the action presses the element, hits Enter in it, or neither. */
function gestureOf(action: Action, element: ElementFacts): 'press' | 'enter' | null {
  const keys = keysOf(action);
  if (keys.some((key) => /^(Numpad)?Enter$|^[\r\n]$/.test(key))) return 'enter';
  if (isTextAction(action) && (action.press_enter || /[\r\n]/.test(action.text))) return 'enter';
  // Typing at a target clicks it first, and a typed space presses a focused button.
  if (isTextAction(action)) return !element.field && (action.target || action.text.includes(' ')) ? 'press' : null;
  if (keys.length > 0) return keys.some((key) => key === ' ' || key === 'Space') ? 'press' : null;
  if (action.kind === 'click') return action.button === 'right' ? null : 'press';
  return action.kind === 'select' ? null : 'press';
}

/** What an action can do to a page's data. A deletion by key may reach the site only with a later save. */
export function classifyGesture(action: Action, element: ElementFacts | null): 'press' | 'deletion' | 'view' {
  const keys = keysOf(action);
  const isInText =
    Boolean(element?.field && !/^(checkbox|radio)$/.test(element.field.type)) || element?.role === 'textbox';
  const isCut = keys.some((key) => /^(Control|Meta)/.test(key)) && keys.some((key) => /^x$/i.test(key));
  if (!isInText && (isCut || keys.some((key) => key === 'Delete' || key === 'Backspace'))) return 'deletion';
  return ACTION_TRAITS[action.kind].input === 'view' ? 'view' : 'press';
}

function judgeWrite({ contract }: Scope, permission: WritePermission | null, what: string): ActionJudgement {
  if (permission && !permits(contract, permission)) return forbidden(what, permission);
  return { verdict: 'allow', permission, needsApproval: permission !== null && isSensitive(permission) };
}

/** Returns the permission that input to `element` needs, by what the element is. */
export function classifyInput(
  site: Scope['site'],
  action: Action,
  element: ElementFacts,
  page: PageFacts,
): WritePermission | null {
  const gesture = ACTION_TRAITS[action.kind].input === 'element' ? gestureOf(action, element) : null;
  if (!gesture) return null;
  const { kind } = classifyPage(site, page);
  const withCommandKey = keysOf(action).some((key) => /^(Control|Meta)/.test(key));
  return gesture === 'enter' ? classifyEnter(element, kind, withCommandKey) : classifyPress(element, kind);
}

/** Returns the permission that `answer` needs, by what the dialog asks. */
export function classifyAnswer(
  answer: Action,
  { type, message }: NonNullable<ActionContext['dialog']>,
): WritePermission | null {
  const agrees = answer.kind === 'dialog' && answer.accept && (type === 'confirm' || type === 'prompt');
  return agrees ? classifyQuestion(message) : null;
}

function judgeInput(scope: Scope, action: Action, element: ElementFacts, page: PageFacts): ActionJudgement {
  const problem = fieldProblem(scope, element, action);
  if (problem) return refuse(problem);
  const gesture = gestureOf(action, element);
  if (!gesture) return judgeWrite(scope, null, '');
  if (element.href && !/^(https?:|javascript:|blob:|data:|about:blank)/i.test(element.href))
    return refuse(`This link opens ${element.href.split(':')[0]}:, which is not a web page.`);
  if (!element.field && saysOnly('signOut', element.name)) return refuse('That would sign the profile out.');
  const permission = classifyInput(scope.site, action, element, page);
  const pressed = (gesture === 'enter' && element.field && element.form?.submitName) || element.name;
  return judgeWrite(scope, permission, pressed ? `Pressing "${pressed}"` : 'Pressing this control');
}

function judgeNavigation(scope: Scope, url: string): ActionJudgement {
  if (!isWebUrl(url) && url !== 'about:blank') return refuse('Only full http:// and https:// addresses can be opened.');
  if (!pageAllowed(scope, url))
    return stopVerdict('domain_blocked', `${hostOf(url)} is not one of the task's allowed domains.`);
  return judgeWrite(scope, null, '');
}

/** Whether an action may be carried out, before any input reaches the page. */
export function judgeAction(scope: Scope, action: Action, context: ActionContext): ActionJudgement {
  const { element, frameUrl, page, viewport, dialog } = context;
  const { permission: needed, input } = ACTION_TRAITS[action.kind];
  if (needed && !permits(scope.contract, needed)) return refuse(`This task does not allow ${needed}.`);
  const outside = pointsOf(action).find(({ x, y }) => !(x >= 0 && y >= 0 && x < viewport.width && y < viewport.height));
  if (outside)
    return refuse(`(${outside.x}, ${outside.y}) is outside the ${viewport.width}x${viewport.height} viewport.`);

  if (action.kind === 'navigate') return judgeNavigation(scope, action.url);
  if (action.kind === 'choose_file' && action.index >= scope.contract.upload_paths.length)
    return refuse(
      `The task lists ${scope.contract.upload_paths.length} files in upload_paths; there is none at index ${action.index}.`,
    );
  if (action.kind === 'dialog') {
    if (!dialog) return refuse('No dialog is open.');
    return judgeWrite(scope, classifyAnswer(action, dialog), `Accepting "${dialog.message.slice(0, 200)}"`);
  }
  if (input !== 'element') return judgeWrite(scope, null, '');
  const keys = keysOf(action).filter((key) => !MODIFIER.test(key));
  // The keys after Tab would reach an element that nobody has looked at.
  if (keys.length > 1 && keys.includes('Tab')) return refuse('Press Tab by itself, and the next key after it.');
  const frame = frameUrl ?? page.url;
  if (!pageAllowed(scope, frame))
    return refuse(`That is in a frame of ${hostOf(frame) || 'no known origin'}, outside the task's allowed domains.`);
  return element ? judgeInput(scope, action, element, page) : judgeWrite(scope, null, '');
}
