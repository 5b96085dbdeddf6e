import { collectFormatSamples, type LocaleContext } from '#shared/util/locale-context';
import { closestDeep } from '../../page/dom';

/** Returns what decides how `text`, shown in `element`, is parsed. The page's text is read only if `text` has separators. */
export function getLocaleContext(element: Element, text: string): LocaleContext {
  const language = closestDeep(element, '[lang]')?.getAttribute('lang');
  const samples = /\d[.,/-]\d/.test(text) ? collectFormatSamples(document.body.innerText) : [];
  return { locales: language ? [language, navigator.language] : [navigator.language], samples };
}
