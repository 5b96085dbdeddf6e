import { collectElementFacts } from '../../../electron/browser/page/element-facts';
import { collectPageFacts } from '../../../electron/browser/page/facts';
import { findSignInFields } from '../../../electron/browser/page/sign-in-fields';

Object.assign(globalThis, { collectors: { collectElementFacts, collectPageFacts, findSignInFields } });
