import { formatElementQuery } from '#shared/identity';
import type { IdentitySource } from '#shared/site';

/** What the identity checks of one browser session have learned. It holds no verdict, and is never stored. */
export class IdentityCache {
  /** By element query: whether the element was found in the server's HTML or only after scripts had run. */
  readonly renderings = new Map<string, 'server' | 'script'>();
  /** By account id: the page that showed the name after another had not. */
  readonly namePageUrls = new Map<string, string>();
  /** By account id: the page on which the last sign-in ended. */
  readonly signedInUrls = new Map<string, string>();
  /** By site id: the response field from which the page's script took the name. */
  readonly inferredSources = new Map<string, IdentitySource>();
  /** By site id: the sign-in page that was last filled in. */
  readonly signInUrls = new Map<string, string>();
  /** The names of the cookies that a check's response replaced, by their old value, which a page may still send. */
  readonly replacedCookies = new Map<string, string>();
  /** By the name of a request's field or header: the key of the page token that renewed it. */
  readonly renewedFields = new Map<string, string>();
  /** By the hash of a write: the values that replaced its tokens. A repeat of the write gets the same ones. */
  readonly usedReplacements = new Map<string, Map<string, string>>();

  getRendering(source: IdentitySource): 'server' | 'script' | undefined {
    return source.rendered ?? this.renderings.get(formatElementQuery(source));
  }
}
