import type { Action } from '../action';
import type { Permission } from '../permissions';

export interface ActionTraits {
  /**
   * What reaches the page. `none`: it only looks. `view`: it moves the pointer or the view. `page`: it acts on the page
   * as a whole. `element`: it is input to an element, and gets every check of that element, its field and its frame.
   */
  readonly input: 'none' | 'view' | 'page' | 'element';
  /** What the contract must allow, besides any write that the action causes. */
  readonly permission: Permission | null;
  /** Without a target, it goes to the focused element. */
  readonly usesFocus: boolean;
  /** It presses a mouse button on its target. */
  readonly pressesPointer: boolean;
  /** It changes the content of a field. */
  readonly editsField: boolean;
  /** It loads another page, whatever the open one shows. */
  readonly navigates: boolean;
  readonly isAllowedInSignIn: boolean;
}

const NO_INPUT: ActionTraits = {
  input: 'none',
  permission: null,
  usesFocus: false,
  pressesPointer: false,
  editsField: false,
  navigates: false,
  isAllowedInSignIn: false,
};
const VIEW: ActionTraits = { ...NO_INPUT, input: 'view' };
const PAGE: ActionTraits = { ...NO_INPUT, input: 'page' };
const HISTORY: ActionTraits = { ...PAGE, navigates: true };
const ELEMENT: ActionTraits = { ...NO_INPUT, input: 'element' };
const POINTER: ActionTraits = { ...ELEMENT, pressesPointer: true };
const KEY: ActionTraits = { ...ELEMENT, usesFocus: true };

/** A kind of action that is missing here does not compile, so it cannot skip a check. */
export const ACTION_TRAITS: Readonly<Record<Action['kind'], ActionTraits>> = {
  click: { ...POINTER, isAllowedInSignIn: true },
  set_checked: { ...POINTER, isAllowedInSignIn: true },
  mouse_down: POINTER,
  mouse_up: ELEMENT,
  drag: POINTER,
  type: { ...KEY, editsField: true, isAllowedInSignIn: true },
  fill: { ...ELEMENT, editsField: true, isAllowedInSignIn: true },
  select: { ...ELEMENT, editsField: true, isAllowedInSignIn: true },
  press: { ...KEY, isAllowedInSignIn: true },
  key_down: KEY,
  key_up: { ...PAGE, usesFocus: true },
  move: VIEW,
  hover: { ...VIEW, isAllowedInSignIn: true },
  scroll: VIEW,
  switch_tab: { ...VIEW, isAllowedInSignIn: true },
  navigate: { ...HISTORY, permission: 'open_page', isAllowedInSignIn: true },
  back: HISTORY,
  forward: HISTORY,
  reload: HISTORY,
  close_tab: PAGE,
  dialog: { ...PAGE, isAllowedInSignIn: true },
  choose_file: { ...PAGE, permission: 'upload_file' },
  wait: { ...NO_INPUT, isAllowedInSignIn: true },
  screenshot: NO_INPUT,
  capture: { ...NO_INPUT, permission: 'capture_result' },
  read: { ...NO_INPUT, permission: 'read_status' },
};

export type TextAction = Extract<Action, { kind: 'type' | 'fill' }>;

export const isTextAction = (action: Action | null | undefined): action is TextAction =>
  action?.kind === 'type' || action?.kind === 'fill';
