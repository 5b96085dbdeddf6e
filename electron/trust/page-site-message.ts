import type { PageKind } from '#shared/page';
import { saysAny, type PageClass } from './page-evidence';
import { sentencesOf, type Scene } from './page-scene';
import { commands, lengthInWords, says, type Concept } from './words';

const MAX_NOTICE_HEADING_WORDS = 12;
const MAX_NOTICE_LINK_COUNT = 3;

/** The concepts by which a heading announces each kind of interruption. */
const HEADING_CONCEPTS: Partial<Record<PageKind, Concept[]>> = {
  login: ['signIn', 'signedOut', 'sessionEnded', 'session', 'idle'],
  captcha: ['captcha', 'robot', 'securityCheck', 'puzzle'],
  verification: ['verification', 'prove', 'identity', 'securityCheck', 'code'],
  risk_warning: ['risk', 'restricted', 'weRestricted', 'suspicious', 'breach'],
  permission: ['denied', 'consent', 'allow', 'rights', 'access'],
};

/** Returns the region's own heading. Without one, the first sentence serves, unless it introduces a link. */
function getOwnHeading({ region, speech, leads }: Scene): string | undefined {
  if (region.headings.length === 0) return region.linkCount ? undefined : sentencesOf(speech)[0];
  // A first heading that is not in the region's text comes from the page header, and may be the site's name.
  const isFromHeader = !region.text.includes(region.headings[0] ?? '');
  return (isFromHeader ? leads[1] : undefined) ?? leads[0];
}

/** Whether the region's own heading is a message of `kind`, with little else around it. */
function isNotice(scene: Scene, kind: PageKind, concepts: Concept[]): boolean {
  const { region, kinds, single } = scene;
  const heading = getOwnHeading(scene);
  const linkCount = region.linkCount ?? 0;
  if (!heading || !single || linkCount > MAX_NOTICE_LINK_COUNT || region.hasMetadata) return false;
  if (lengthInWords(heading) > MAX_NOTICE_HEADING_WORDS || !saysAny(heading, ...concepts)) return false;
  // "Blog: ..." above a link is a labelled entry.
  if (linkCount > 0 && /[:：]\s*\S/.test(heading)) return false;
  if (kind !== 'captcha' && kind !== 'verification') return true;
  // A challenge offers a control to answer it with, or is an instruction.
  const hasControl = kinds.length > 0 || region.buttons.length > 0 || region.hasEmbed === true;
  return hasControl || commands('prove', heading) || (commands(kind, heading) && linkCount === 0);
}

/** Whether the region holds only a question and its answer controls: one field, or a pair of buttons to consent with. */
function isPrompt(scene: Scene, kind: PageKind): boolean {
  const { region, kinds, single } = scene;
  if (!single || region.linkCount || region.hasMetadata) return false;
  if (kind === 'permission') return region.buttons.length === 2 && says('consent', scene.speech);
  return (kind === 'captcha' || kind === 'verification') && kinds.length === 1 && region.buttons.length > 0;
}

/**
 * Whether `match`, which a detector found in `scene`, comes from the site and not from content that the site displays.
 * With `showsIdentity` the session evidently works, so an interruption made of words must be a dialog, notice or prompt.
 */
export function isSiteMessage(scene: Scene, match: PageClass, showsIdentity: boolean): boolean {
  const concepts = HEADING_CONCEPTS[match.kind];
  if (match.structural || !showsIdentity || !concepts) return true;
  if (scene.isUserContent) return false;
  return scene.dialog || isNotice(scene, match.kind, concepts) || isPrompt(scene, match.kind);
}
