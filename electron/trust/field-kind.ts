import type { FieldFacts } from '#shared/page';
import { spaced } from './request-words';
import { says, saysOnly } from './words';

export type FieldKind =
  'password' | 'new_password' | 'card' | 'code' | 'captcha' | 'message' | 'search' | 'username' | 'other';

const CARD_NAME =
  /(^| )(cvv2?|cvc2?|csc|cc ?(num(ber)?|exp)|card ?(num(ber)?|no|expiry)|iban|routing number|sort code)( |$)/;
const CODE_NAME = /(^| )(otp|totp|(2fa|mfa|sms) code)( |$)/;

/** What a field is for: by its type and `autocomplete` first, then by its labels. */
export function fieldKind({ type, autocomplete, labels }: FieldFacts): FieldKind {
  const names = labels.map(spaced);
  if (/cc-(number|csc|exp)/.test(autocomplete)) return 'card';
  if (autocomplete.includes('one-time-code')) return 'code';
  if (type === 'search' || names.includes('q') || labels.some((label) => says('search', label))) {
    if (type !== 'password') return 'search';
  }
  if (type === 'textarea' || type === 'editor')
    return labels.some((label) => says('message', label)) ? 'message' : 'other';
  if (type === 'checkbox' || type === 'radio') return 'other';
  if (names.some((name) => CARD_NAME.test(name)) || labels.some((label) => says('cardField', label))) return 'card';
  if (names.some((name) => name.includes('captcha'))) return 'captcha';
  if (names.some((name) => CODE_NAME.test(name)) || labels.some((label) => says('codeField', label))) return 'code';
  const texts = [...labels, ...names];
  if (texts.some((text) => saysOnly('newPassword', text) || (type === 'password' && says('newPassword', text))))
    return 'new_password';
  if (type === 'password' || autocomplete.includes('-password') || texts.some((text) => saysOnly('password', text)))
    return 'password';
  if (
    type === 'email' ||
    /username|email/.test(autocomplete) ||
    names.some((name) => /(^| )(user ?name|e ?mail|login|identifier|phone)( |$)/.test(name))
  )
    return 'username';
  return labels.some((label) => says('message', label)) ? 'message' : 'other';
}
