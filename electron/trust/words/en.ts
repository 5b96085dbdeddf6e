import type { Vocabulary } from './vocabulary';

export const en: Vocabulary = {
  signIn: `
    sign[ -]?in( to| with)?|log[ -]?in( to| with)?|log[ -]?on|choose an account
    continue with (google|microsoft|apple|sso)|single sign-on|(pick|select) an account|(sign|log) back in`,
  signOut: 'sign[ -]?out|log[ -]?out|log[ -]?off',
  signedOut: `
    (sign|log)[ -]?in (again|to continue|to (view|see|access) this)|please (sign|log)[ -]?in
    (must|need to|have to) (be )?(sign|log)*[ -]?in|(login|sign-in|authentication) (is )?required
    you('ve| have| are| were)( been)? (signed|logged) out`,
  sessionEnded: 'session (has |is )?(expired|timed out|ended)|(signed|logged) (you )?out (due|because|after|for)',
  captcha: `
    (verify|confirm|prove|verifying|checking|mak(e|ing) sure)( that| if)? you('re| are) (a )?(human|not a (ro)?bot)
    are you (a )?(human|robot)|i('m| am) not a robot|checking your browser
    (complete|solve) (the|this) (captcha|security check|puzzle|challenge)|press (and|&) hold
    (type|enter) the (characters|letters|text) (you see|shown|in the)|select all (images|squares)
    (slide|drag) ~(puzzle|to verify)|human verification|unusual traffic from your|you('re| are) a real person
    (characters|letters|text|code) ~(in|from) the (image|picture)|verify to continue
    (select|click|tap) ~(same shape|in (the|this) order|matching)`,
  verification: `
    (verify|confirm) (it's|it is|that it's) (really )?you|(verify|confirm) your (identity|phone|device|email)
    (two|2)[ -](step|factor) (verification|authentication)|enter the ~code
    we('ve| have)? (sent|texted|emailed) ~(code|notification)|approve (the |this |your )?(sign[ -]?in|login)
    check your (phone|device)|(insert|touch|use) your (security key|passkey)|(answer|your) security question
    identity verification required|(don't|do not|didn't) recogni[sz]e (this|your) (device|browser|computer)
    secret question|additional verification|authenticate (using|with)`,
  risk: `
    (your|this) (* )?account (has been|is|was|will be) (* )?(suspended|locked|disabled|restricted|limited|banned|blocked|terminated)(?! to [0-9])
    we('ve| have)? (* )?(suspended|locked|disabled|restricted|limited) your account
    (unusual|suspicious) (activity|sign-in|login)* (was |has been )?(detected|on your|in your|from your)
    we('ve| have)? (detected|noticed) ~(unusual|suspicious|automated)
    ^account (* )?(suspended|locked|disabled|restricted)|you('re| are| have been) (temporarily )?(blocked|banned)
    ^account (deactivated|compromised|flagged|at risk|under review|on hold|frozen)
    you can(not|'t| no longer) (advertise|sell|use your account)|too many (failed )?(attempts|requests)
    we ~(close|suspend|restrict|disable|deactivate|terminate) (your|this) account
    (payouts|withdrawals|payments) (are|have been) (* )?(paused|suspended|on hold|disabled)
    (received|have|got) a (* )?strike|(violated|broke|goes against) our community`,
  consent: `
    (wants|would like|is requesting|is asking for|requests|needs) (to |permission to |additional )?(access|permissions?|connect)
    (authori[sz]e|allow|grant) ~(access|to use your)|permissions requested|will be able to`,
  allow: 'allow|authori[sz]e|grant|accept|approve|continue|agree|connect',
  denied: `
    access (is )?(denied|restricted)|permission denied
    (do not|don't|no longer) have (the )?(* )?(permissions?|access|rights)|not authori[sz]ed to
    you need (permission|access)|403 forbidden|insufficient (permissions|privileges)|request access
    (access|permission) (is )?(required|needed)|(only|restricted to) (admin*|owners)|ask (an|your) admin*
    can(not|'t) access this|is private|members only|(ask|request) to join|not allowed to (view|access|see)`,
  passwordChange: '(change|reset|update|set|choose|create) (your |a |my |the )?(new )?password',
  paymentPage: `
    (secure )?check ?out|billing|billing (and|&) (payments?|plans?|invoices|subscriptions?)
    (billing|payment) (details|information|settings|overview|methods?|options)|payment
    (add|update|choose|select) (a |your )?(payment method|card)
    (review|confirm|complete) (your )?(order|payment|purchase)|(review|confirm) and pay|make a payment|add funds
    transfer money|payment (methods|accounts?)|(new|bank|wire) transfer|send money|payout (methods?|details|settings)
    withdraw(al| funds| money)?`,
  settings: 'settings|preferences|(login|sign-in|password|privacy) (and|&) security',
  accountDeletion: `
    (delete|close|deactivate|terminate|remove|erase) (your |my |this |the )?(account|workspace|organi[sz]ation)
    account (deletion|closure)`,
  explains: `
    how (to|do|does|can|we|i)|what (is|are|to|happens)|why|guide|faq|tutorial|tips|learn (more|about|how)|explained
    understanding|release notes|changelog|^(* ){0,2}policy|what's new`,
  password: '(your |current |old |confirm |enter (your )?)?password|passwd|pwd',
  newPassword: '(confirm |repeat )?new password|password new',
  cardField: '(credit |debit )?card (number|security code|verification (code|value))|name on card',
  codeField: `
    (verification|authentication|authenticator|one[ -]time|security|login|sign-in|sms|two-factor|[468][ -]digit) (code|password|passcode|pin)
    (backup|recovery) code`,
  message: "message|reply|comment|chat|what's (on your mind|happening)",
  search: 'search|filter',
  remove: `
    delete|remove|erase|destroy|purge|wipe|(move to|empty( the)?) (trash|bin)
    (be|permanently) (permanently )?(deleted|removed|erased)|clear (all )?(data|history)
    ^(drop|truncate)(?![ -]?[a-z])|(drop|truncate) (the |this |all )?(table|database|schema|collection)s?`,
  viewThing: 'filters?|search|sort(ing)?|cookies?|highlight*|formatting|comparison|compare|date range|zoom',
  layout: 'selection|columns?|display|view|chart|table|print|export',
  pay: `
    pay(?![ -](period|rate|date|run|slip|stub|grade|type|history|per)s?( |-|$))|pay now
    (place|submit|confirm|complete) (your |my |the )?(order|payment|purchase)|(confirm|agree) (and|&) pay
    (make|send|authori[sz]e) (a )?payment|(transfer|send|withdraw|add) (funds|money)|be charged`,
  buy: `
    buy( it)? now|buy (for|with)|purchase (now|for|credits)|^purchase$|(subscribe|upgrade|renew) (for|and pay)
    donate|top up|(issue )?refund( order| payment)?$`,
  send: `
    send(?! (date|time|rate|status|history|log)s?$)|resend|(post|submit|add) (a )?(reply|comment|message)
    ^(post|tweet)$`,
  sendOrSubmit: 'reply|comment|post|publish|submit',
  settingChange: `
    (disable|turn off|enable|turn on|reset) (two-factor|2fa|two-step|mfa)
    (change|update) (your |my )?(email|phone number|owner|role)|transfer ownership|revoke
    (regenerate|rotate) ~(key|token|secret)|cancel (my |your )?(subscription|plan)`,
  save: 'save|update|apply|create',
  confirm: "yes|ok|okay|confirm|continue|proceed|i understand|i'm sure",
  cancel: 'cancel|no|close|back|go back|not now|dismiss|show( password)?|hide( password)?|keep~',
  account: 'account|profile|security|privacy|notification*|user|workspace',
  yourAccount: `
    your (* ){0,2}(account|store|shop|profile)|your (selling|advertising) privileges
    this (ad|advertising|seller|merchant|business) account`,
  restricted: `
    suspen*|(locked|blocked|disabled|banned|frozen|paused|flagged|compromised|restrict*|limited)(?! (to|time))
    deactivat*|at risk|on hold|under review|violat*|terminated|(a|temporary) hold|limitations?|revoked|closed your
    permanently closed|in danger`,
  unrestricted:
    'good standing|no (* )?(violations?|restrictions?|issues)|(not|never|no longer) (been |be )?(at risk|suspended|locked|restricted)|restored|reinstated',
  code: 'code|passcode|pin|digits?|number shown',
  channel: 'sms|text message|texted|sent|phone|mobile|inbox|e-?mail*|authenticat*|whatsapp|verif*',
  otherCode: 'promo*|coupon|voucher|gift|discount|tracking|parcel|referral|postal|zip|newsletter|subscribe',
  robot: `
    (ro)?bots?|captcha|human(?! resources)|automat(ed|ic) (requests|traffic|access|queries)|real person
    (unusual|suspicious) (traffic|requests)|scrap(ing|ers?)`,
  order: 'order|purchase|payment',
  prove: `
    verif(y|ying|ication)|confirm|confirmation|approve|approval|prove|authenticate`,
  identity: `
    identity|(it's|it is|this is|really) you|who you are|account (is yours|belongs to you)|you own this account`,
  device: '(your|the) (* ){0,2}(phone|smartphone|app|device|security key)|push notification',
  puzzle: 'puzzle|slider|riddle|challenge|rotate|drag|slide|tiles',
  browser: 'browser|connection|javascript|ray id',
  resend: `
    re-?send|send (it |the code |a new code )?again|(another|a different|other) (way|method)s?
    did(n't| not) (get|receive)`,
  appeal: `
    appeal|request (a |another )?review|secure (your |my )?account|(was|wasn't|was not) me
    (restore|recover|unlock) (my |your )?(access|account)`,
  suspicious: 'unusual|suspicious|unrecogni[sz]ed|unauthori[sz]ed|someone (else|may|might|tried)|hacked',
  advice: "(never|will not|won't) (ask|call|request)|scammers|fraudsters|beware",
  others: 'customers?|buyers?|clients?|users?|members?|this order',
  maintenance: 'maintenance|downtime|outage',
  done: `
    (been|is|was) (verified|confirmed|completed?|received)|successful*|thank you|thanks
    (order|payment) (complete|confirmed|received)`,
  session: 'session',
  ended: 'expired|timed out|ended|no longer valid|invalid|closed',
  returning: 'welcome back|forgot*|remember me|keep me signed in|stay signed in',
  rights: 'permissions?|privileges?|rights(?! reserved)|authori[sz](ed|ation)',
  lacking: "not|don't|doesn't|aren't|isn't|lacks?|missing|insufficient|needs?",
  administrator: 'admin|administrators?|owner',
  access: 'access|role|locked',
  deny: "deny|decline|reject|don't allow|no thanks",
  reply: 'reply( all)?|forward|send reply|comment',
  workItem: `
    campaigns?|ads?|ad (set|group)|products?|listings?|items?|posts?|reports?|articles?|events?|forms?|reviews?
    comments?|photos?`,
  check: 'check|checking|mak(e|ing) sure|review|validate',
  notified: '(sent|pushed) ~(notification|prompt|request)',
  breach: "violat*|breach*|against our|(not|n't) (follow|comply with|meet) our|abuse|fraudulent",
  inAccount: '(in|across|within|from) your (* )?(account|store|shop)',
  ask: 'ask|contact',
  securityCheck: 'security check',
  use: 'access|features?|selling|advertising|privileges',
  weRestricted: "we('ve| have)? (* )?(suspended|locked|blocked|disabled|restricted|frozen|limited|deactivated)",
  next: 'next|continue',
  idle: 'inactivity|inactive|idle',
  failure: `
    (not|n't|never)( be| been)? (saved|updated|created|sent|applied|changed|stored|accepted|allowed|permitted|valid)
    (could|can|was|were)( ?not|n't)|unable to|failed|failure|^error|an error|error occurred|invalid|rejected|denied|refused|went wrong|try again
    (is|are) (required|locked|taken|read-only|too)|must (be|have|not)|already (exists|taken|in use)|exceed*|conflict|no permission`,
  completion:
    'saved|updated|created|added|sent|applied|changed|posted|published|submitted|removed|deleted|done|complete*|success*|thank*',
};
