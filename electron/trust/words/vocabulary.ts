/**
 * The phrases of one language. `|` or a new line separates them; `(a|b)` is a choice and `?` makes the part before it
 * optional; `*` is the rest of a word and `~` a few words of the same sentence. `(?!a)` rules out what follows.
 * Case and accents do not matter.
 */
export interface Vocabulary {
  signIn: string;
  signOut: string;
  /** A request to sign in before going on. */
  signedOut: string;
  sessionEnded: string;
  captcha: string;
  verification: string;
  /** Addressed to the account's holder, since dashboards also tell of other people's accounts. */
  risk: string;
  /** An app asks for access. */
  consent: string;
  allow: string;
  denied: string;
  passwordChange: string;
  /** Whole headings of pages that take or manage payments. */
  paymentPage: string;
  settings: string;
  accountDeletion: string;
  /** Marks a title as that of an article. */
  explains: string;

  password: string;
  newPassword: string;
  cardField: string;
  codeField: string;
  message: string;
  search: string;

  remove: string;
  /** Things that belong to the view, which can be removed or set without changing any data. */
  viewThing: string;
  /** Parts of the view whose settings are not the account's. Deleting one may still lose data. */
  layout: string;
  pay: string;
  buy: string;
  send: string;
  /** Means "send" beside a message, and "submit" elsewhere. */
  sendOrSubmit: string;
  settingChange: string;
  save: string;
  confirm: string;
  cancel: string;

  // Single words, which count only together: sites word the same notice in more ways than phrases can list.
  account: string;
  yourAccount: string;
  restricted: string;
  unrestricted: string;
  code: string;
  /** How a one-time code reaches its owner. */
  channel: string;
  /** Codes and addresses that prove nothing: vouchers, parcels, newsletters, events to sign up for. */
  otherCode: string;
  robot: string;
  order: string;
  /** Verify, confirm, approve. */
  prove: string;
  /** Weaker than `prove`: people also check their spam folder. */
  check: string;
  securityCheck: string;
  identity: string;
  /** Where a sign-in is approved. */
  device: string;
  /** The site has sent a request to a device. */
  notified: string;
  puzzle: string;
  /** What a bot check says that it examines. */
  browser: string;
  /** The way out of a verification: send it again, try another way. */
  resend: string;
  /** The way out of a restriction: appeal, secure the account. */
  appeal: string;
  suspicious: string;
  /** Rules were broken. */
  breach: string;
  /** The account is only the place where something else is. */
  inAccount: string;
  /** What a site takes away when it restricts an account. */
  use: string;
  /** The site says that it did so itself. */
  weRestricted: string;
  /** Marks a sentence as advice about fraud. */
  advice: string;
  /** Marks a sentence as being about someone else. */
  others: string;
  maintenance: string;
  /** The step is over. */
  done: string;
  session: string;
  ended: string;
  idle: string;
  next: string;
  /** What stands around a sign-in form. */
  returning: string;
  rights: string;
  lacking: string;
  administrator: string;
  ask: string;
  access: string;
  deny: string;
  /** Buttons under a message from someone else. */
  reply: string;
  /** What operators work on. Its settings are not the account's. */
  workItem: string;

  /** In a message after a write that has no markup for its result: it did not work, or it did. */
  failure: string;
  completion: string;
}
