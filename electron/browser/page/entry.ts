import { hasCountingFigure, watchMutations } from '../injected/dom/mutations';
import * as siteStorage from '../injected/dom/site-storage';
import { findRevealPoint } from '../injected/locator/hover-reveal';
import {
  beginAction,
  endAction,
  extendAction,
  isReadingBody,
  nextFrame,
  wasSentByTimer,
  watchActivity,
} from './activity';
import * as fields from './fields';
import * as identity from './identity';
import { mask, showsSecret } from './masking';
import { recall, remember } from './memory';
import { findNameElements } from './name-search';
import * as pointing from './pointing';
import * as reading from './reading';
import * as touching from './routine/touching';
import * as signIn from './sign-in';
import * as values from './values';

function install(headed: boolean): void {
  pointing.guardPresses();
  watchActivity();
  watchMutations();
  fields.tameControls(headed);
}

/** What the main process calls in a document. It runs in an isolated world, out of the page's reach. */
const api = {
  ...fields,
  ...identity,
  ...pointing,
  ...reading,
  ...signIn,
  ...siteStorage,
  ...touching,
  ...values,
  beginAction,
  endAction,
  extendAction,
  findNameElements,
  findRevealPoint,
  hasCountingFigure,
  install,
  isReadingBody,
  mask,
  nextFrame,
  recall,
  remember,
  showsSecret,
  wasSentByTimer,
};

export type PageApi = typeof api;

Object.defineProperty(globalThis, 'belay', { value: api });
