import type { PageKind } from '#shared/page';
import { byFields, count, hasButton, titled, type PageClass } from './page-evidence';
import { offersSignIn } from './page-interruptions';
import { BRIEF_RECORDS, type Scene } from './page-scene';
import { commands, lengthInWords, says, saysOnly, type Concept } from './words';

const BEFORE_SECTION =
  /^([a-z]{2}(-[a-z]{2})?|app|admin|my|me|account|user|profile|dashboard|konto|compte|cuenta|conta)$/i;

/** By its heading, or because deleting the account is all that it offers. */
export function accountDeletion(scene: Scene): PageClass | null {
  const [offer = '', ...more] = scene.region.buttons.filter((button) => !commands('cancel', button));
  const sole = scene.single && !scene.explains && more.length === 0 && says('accountDeletion', offer);
  return (
    titled(scene, 'account_deletion', 'accountDeletion', says) ??
    (sole ? { kind: 'account_deletion', evidence: `Its only action is "${offer}".` } : null)
  );
}

export function passwordChange(scene: Scene): PageClass | null {
  const { kinds, region } = scene;
  const passwords = count(scene, 'password');
  const autocomplete = region.fields.map((field) => field.autocomplete).join(' ');
  const oldAndNew = autocomplete.includes('current-password') && autocomplete.includes('new-password');
  const onlyPasswords = (passwords === 2 || passwords === 3) && passwords === kinds.length;
  if (count(scene, 'new_password') > 0 || ((oldAndNew || onlyPasswords) && !offersSignIn(scene)))
    return byFields('password_change', 'a field for a new password');
  if (kinds.length === 0) return null;
  return titled(
    scene,
    'password_change',
    'passwordChange',
    says,
    passwords > 1 ? [...region.headings, ...region.buttons] : undefined,
  );
}

/** The part of the site that the address is in, such as `settings` in `/en/account/settings/email`. */
function bySection(scene: Scene, kind: PageKind, concept: Concept): PageClass | null {
  if (scene.dialog || scene.explains) return null;
  const segments = scene.path.split('/').filter((segment) => segment !== '' && !BEFORE_SECTION.test(segment));
  // Deeper down it may be a report's subject, unless the page has something to save.
  const section = segments
    .slice(0, hasButton(scene, 'save') ? 5 : 1)
    .find((segment) => saysOnly(concept, segment.replace(/\.\w+$/, '').replace(/[-_]/g, ' ')));
  return section ? { kind, evidence: `Its address is under /${section}.` } : null;
}

export function payment(scene: Scene): PageClass | null {
  if (count(scene, 'card') > 0) return byFields('payment', 'a field for a payment card or a bank account');
  const { region, leads, kinds } = scene;
  if (kinds.length === 0 && says('done', leads[0] ?? '') && !hasButton(scene, 'pay')) return null;
  // "Pay now" stands on many dashboards. With an amount, or as "Place order", it ends a checkout.
  const pays = scene.explains ? [] : region.buttons.filter((button) => commands('pay', button));
  const final = pays.find(
    (button) => region.records <= 2 * BRIEF_RECORDS && (says('order', button) || (scene.single && /\d/.test(button))),
  );
  return (
    titled(scene, 'payment', 'paymentPage', saysOnly) ??
    (pays.length > 0 ? titled(scene, 'payment', 'paymentPage', says, region.headings) : null) ??
    (final
      ? { kind: 'payment', evidence: `It has the button "${final}".` }
      : bySection(scene, 'payment', 'paymentPage'))
  );
}

export function settings(scene: Scene): PageClass | null {
  const [lead = ''] = scene.leads;
  if (says('viewThing', lead) || says('layout', lead)) return null;
  if (says('workItem', lead) && !says('account', lead) && !says('paymentPage', lead)) return null;
  const editable = !scene.dialog && (scene.kinds.length > 0 || hasButton(scene, 'save'));
  const meant = lengthInWords(lead) <= 5 && (editable || says('account', lead) || saysOnly('settings', lead));
  return (meant ? titled(scene, 'settings', 'settings', commands) : null) ?? bySection(scene, 'settings', 'settings');
}
