import type { Account } from '#shared/profile';
import type { RequestFacts } from '#shared/request';
import { contentOf } from '../request-content';
import type { SignatureContext } from './signature';
import { collectSignatureFields } from './signature-fields';
import { isRecordId } from './value-form';

const MAX_TYPED_TEXTS = 100;
const MAX_REMEMBERED = 5000;
const MAX_VALUE_LENGTH = 100;

/** The URL without its query, if that query selects nothing. */
function getResourceUrl(request: RequestFacts): string | null {
  const { url, query } = contentOf(request);
  return query.every(([, value]) => value === '' || isRecordId(value)) ? url.origin + url.pathname : null;
}

/** Collects, for one holder of a profile, what signatures depend on besides the request. */
export class SignatureContextTracker {
  readonly #accountNames: string[];
  readonly #resourceUrls = new Set<string>();
  readonly #pageValues = new Set<string>();
  #typedTexts: string[] = [];
  #urlAtLastInput = '';

  constructor(account: Pick<Account, 'identity' | 'username'> | null) {
    this.#accountNames = account ? [account.identity, account.username ?? account.identity] : [];
  }

  /** With `replacesLast`, `text` is the last recorded text after one more keystroke. */
  recordTypedText(text: string, replacesLast = false): void {
    this.#typedTexts = [...this.#typedTexts.slice(1 - MAX_TYPED_TEXTS, replacesLast ? -1 : undefined), text];
  }

  recordInput(pageUrl: string): void {
    this.#urlAtLastInput = pageUrl;
  }

  /** Records `request`, and returns the context for its signature. */
  recordRequest(request: RequestFacts, pageUrl: string, pendingText?: string): SignatureContext {
    const isData = request.resourceType === 'XHR' || request.resourceType === 'Fetch';
    const resourceUrl = isData ? getResourceUrl(request) : null;
    if (request.method === 'GET' && resourceUrl && this.#resourceUrls.size < MAX_REMEMBERED)
      this.#resourceUrls.add(resourceUrl);
    if (isData && this.#typedTexts.length === 0 && this.#pageValues.size < MAX_REMEMBERED) {
      for (const [name, value] of collectSignatureFields(contentOf(request), false).slice(0, MAX_VALUE_LENGTH))
        if (value.length <= MAX_VALUE_LENGTH) this.#pageValues.add(`${name}=${value}`);
    }
    // A script's request can arrive before the news of the URL that the page has just pushed.
    const { referer = '' } = request.headers;
    const isRefererNewer =
      pageUrl === this.#urlAtLastInput &&
      URL.parse(referer)?.pathname !== '/' &&
      referer !== '' &&
      !pageUrl.startsWith(referer);
    return {
      pageUrl: isRefererNewer ? referer : pageUrl,
      isPageOpening: isRefererNewer || pageUrl !== this.#urlAtLastInput,
      accountNames: this.#accountNames,
      typedTexts: this.#typedTexts,
      pendingText,
      pageValues: this.#pageValues,
      isResource: request.method !== 'GET' && this.#resourceUrls.has(resourceUrl ?? ''),
    };
  }
}
