import { z } from 'zod';
import { Domain, WebUrl } from './domains';
import { PageKind } from './page';
import { RequestRule } from './request-rule';
import { SignInSteps } from './routine';

const Pattern = z
  .string()
  .max(200)
  .refine((pattern) => {
    try {
      return new RegExp(pattern, 'u') instanceof RegExp;
    } catch {
      return false;
    }
  }, 'is not a valid regular expression');

/** In the `url` of an identity source, stands for the path segment that holds the account's name. */
export const ACCOUNT_PLACEHOLDER = '{account}';

export const IdentitySource = z
  .strictObject({
    selector: z.string().min(1).optional(),
    /** Reads this attribute of the element in place of its text. */
    attribute: z
      .string()
      .regex(/^[\w:.-]+$/, 'must be an attribute name')
      .optional(),
    /** Reads the element's text even if it is not displayed, as in a closed menu. */
    hidden: z.boolean().optional(),
    /** Whether the element is in the server's HTML or added by a script. If absent, each session detects it. */
    rendered: z.enum(['server', 'script']).optional(),
    url: WebUrl.optional(),
    /** The identity is the first group, or the whole match. */
    pattern: Pattern.optional(),
    json_path: z.string().min(1).optional(),
    /** A JSON body, such as a GraphQL query, that is sent to `url` with POST. */
    body: z.string().min(1).max(20_000).optional(),
    /** The location of a JWT: a cookie, a request header or a web storage key. `*` in `name` matches any text. */
    token: z.strictObject({ in: z.enum(['cookie', 'header', 'storage']), name: z.string().min(1).max(500) }).optional(),
    /** The path of the identity in the payload of `token`. */
    claim: z.string().min(1).optional(),
    /** For a site that names the account nowhere: its session cookie, whose value Belay saw a sign-in set. */
    session_cookie: z.string().min(1).max(500).optional(),
  })
  .refine(
    ({ selector, url, json_path, token, claim, session_cookie }) =>
      [selector, json_path, token, session_cookie].filter(Boolean).length === 1 &&
      Boolean(token) === Boolean(claim) &&
      (json_path ? url : (selector ?? !url)),
    'needs "selector", or "url" with "json_path", or "token" with "claim", or "session_cookie"',
  )
  .refine(
    ({ selector, attribute, hidden, rendered }) => selector ?? !(attribute ?? hidden ?? rendered),
    'needs "selector" for "attribute", "hidden" and "rendered"',
  )
  .refine(({ body, json_path }) => json_path ?? !body, 'needs "json_path" for "body"');
export type IdentitySource = z.infer<typeof IdentitySource>;

export const PageRule = z.strictObject({
  match: z
    .string()
    .max(2000)
    .regex(/^(https?|\*):\/\/\S+$/, 'must be an address, like "https://example.com/billing*"'),
  is: PageKind,
});
export type PageRule = z.infer<typeof PageRule>;

export const Site = z.strictObject({
  $schema: z.string().optional(),
  id: z.string().regex(/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,99}$/u, 'may hold only letters, digits, ".", "_" and "-"'),
  domains: z.array(Domain).min(1).max(200),
  home: WebUrl,
  /** Absent until the site is taught; its accounts cannot be verified before that. */
  account: z.union([IdentitySource, z.array(IdentitySource).min(1).max(10)]).optional(),
  auth: z
    .strictObject({
      /** The sign-in page. */
      url: WebUrl.optional(),
      origins: z.array(WebUrl).max(50).default([]),
      steps: SignInSteps.optional(),
    })
    .prefault({}),
  pages: z.array(PageRule).max(2000).default([]),
  requests: z.array(RequestRule).max(2000).default([]),
  /** The least time between the starts of two runs on this site. */
  pace_seconds: z.number().min(0).max(3600).optional(),
});
export type Site = z.infer<typeof Site>;

export function identitySources(site: Site): IdentitySource[] {
  return site.account ? [site.account].flat() : [];
}

/** Returns the location that `source` reads, without its `url` and `pattern`, as one line for an operator. */
export function formatIdentitySource(source: IdentitySource): string {
  const { selector, attribute, json_path, token, claim, session_cookie } = source;
  if (session_cookie) return `cookie ${session_cookie}, as set at sign-in`;
  if (token) return `claim ${claim} of ${token.in} ${token.name}`;
  return attribute ? `${attribute} of ${selector}` : (selector ?? json_path ?? '');
}
