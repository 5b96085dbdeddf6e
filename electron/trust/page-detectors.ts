import type { FrameFacts, PageFacts, PageKind, PageStructure } from '#shared/page';
import { fieldKind } from './field-kind';
import { byFields, byWords, type PageClass } from './page-evidence';
import { captcha, login, permission, riskWarning, verification, warning } from './page-interruptions';
import { BRIEF_RECORDS, sceneOf, withoutQuotations, type Scene } from './page-scene';
import { accountDeletion, passwordChange, payment, settings } from './page-sensitive';
import { isSiteMessage } from './page-site-message';
import { lengthInWords } from './words';

/** The most specific first: a deletion page that asks for the password is not a sign-in page. */
const DETECTORS: ((scene: Scene) => PageClass | null)[] = [
  captcha,
  accountDeletion,
  riskWarning,
  passwordChange,
  verification,
  login,
  permission,
  payment,
  settings,
];
const INTERRUPTIONS = new Set<PageKind>(['captcha', 'risk_warning', 'verification', 'login', 'permission']);

function detectScene(scene: Scene, showsIdentity: boolean): PageClass | null {
  return (
    DETECTORS.values()
      .map((detect) => detect(scene))
      .find((match) => match && isSiteMessage(scene, match, showsIdentity)) ?? null
  );
}

function structureOf(frame: FrameFacts): PageStructure {
  const main = { headings: [], text: frame.text.slice(0, 1500), buttons: [], fields: [], records: 0, article: false };
  return frame.structure ?? { main, dialogs: [], edgeFields: [], alerts: [], challenge: null };
}

export function detectPage(frame: FrameFacts, showsIdentity: boolean): PageClass | null {
  const { main, dialogs, edgeFields, alerts, challenge } = structureOf(frame);
  const content = sceneOf(main, frame, false, showsIdentity);
  // Beside an article or a table, a widget guards some form that the task may never touch.
  const guarding =
    dialogs.length > 0 ||
    (main.records <= BRIEF_RECORDS &&
      (content.brief || !content.explains) &&
      !(main.article && content.kinds.length > 0));
  if (challenge && guarding) return byFields('captcha', `a challenge widget (${challenge})`);

  const nearlyEmpty = main.records === 0 && content.words < 40 && !content.signedIn;
  const banners = content.explains ? [] : alerts.map(withoutQuotations);
  const found = [
    ...dialogs.map((dialog) => detectScene(sceneOf(dialog, frame, true, showsIdentity), showsIdentity)),
    detectScene(content, showsIdentity),
    warning(banners) ?? byWords('login', 'sessionEnded', banners),
    nearlyEmpty && edgeFields.some((field) => fieldKind(field) === 'password')
      ? byFields('login', 'a sign-in form and little else')
      : null,
  ].filter((each) => each !== null);
  return found.find(({ kind }) => INTERRUPTIONS.has(kind)) ?? found[0] ?? null;
}

/** A frame speaks for the page when the page is only its shell, or holds it in a dialog. Card fields count anywhere. */
export function detectInFrame(page: PageFacts, showsIdentity: boolean): PageClass | null {
  const { main, dialogs } = structureOf(page);
  const isInDialog = dialogs.some((dialog) => lengthInWords(dialog.text) < 15);
  const shell = isInDialog || (main.records === 0 && lengthInWords(main.text) < 40);
  // Under a heading of the signed-in page, a frame holds content, such as the body of a message.
  const holdsContent = showsIdentity && !isInDialog && main.headings.length > 0;
  for (const frame of page.frames.slice(0, 20)) {
    // The badge of an invisible widget is a frame too; a shown widget is found from the page that holds it.
    const found = /\/recaptcha\/|hcaptcha\.com/.test(frame.url) ? null : detectPage(frame, showsIdentity);
    if (holdsContent && !found?.structural) continue;
    if (found && (shell || (found.kind === 'payment' && found.structural))) return found;
  }
  return null;
}
