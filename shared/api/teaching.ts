import { z } from 'zod';
import { Box, Point } from '../action';
import { WebUrl } from '../domains';
import { IdentitySource, Site } from '../site';
import { Verification } from './live';
import { Done, Id, method } from './method';
import { RequestAnswer, RequestGroup } from './request-groups';

export const TaughtIdentity = z.object({
  source: IdentitySource,
  /** The text that `source` yields, before its pattern is applied. */
  text: z.string(),
  name: z.string(),
  /** An element that is read at every step, if `source` is not one. */
  page_source: IdentitySource.optional(),
  /** True if the operator pointed at the element, false if the search found the source. */
  pointed: z.boolean(),
});
export type TaughtIdentity = z.infer<typeof TaughtIdentity>;

/** What has been learned while a site is taught. None of it counts before it is saved. */
export const Lesson = z.object({
  site_id: z.string(),
  profile_id: z.string(),
  /** The identity of the account that the site is browsed as. */
  expected: z.string().nullable(),
  account: TaughtIdentity.nullable(),
  /** The sign-in page, which is saved as the site's `auth.url`. */
  auth_url: z.string().nullable(),
  pages: z.int(),
  requests: z.array(RequestGroup),
  /** More kinds of request were seen than are kept. */
  overflowed: z.boolean(),
  /** Other origins that pages were opened on. `likely`: a sign-in was seen there. */
  origins: z.array(z.object({ origin: z.string(), likely: z.boolean() })),
  /** Runs that stopped because the site's account name could not be read. */
  run_ids: z.array(z.string()),
});
export type Lesson = z.infer<typeof Lesson>;

/** One sign-in to make. It serves all of the profile's accounts on that site. */
export const WaitingSignIn = z.object({
  profile_id: z.string(),
  site_id: z.string(),
  account_id: z.string(),
  account_label: z.string(),
  has_password: z.boolean(),
  /** False when it has only never been seen signed in. */
  signed_out: z.boolean(),
  run_ids: z.array(z.string()),
});
export type WaitingSignIn = z.infer<typeof WaitingSignIn>;

/** An account whose site showed another name than the expected one. */
export const SeenIdentity = z.object({
  account_id: z.string(),
  account_label: z.string(),
  profile_id: z.string(),
  expected: z.string(),
  observed: z.string(),
  /** Why this looks like another account, and not like another name for the same one. */
  doubt: z.string().nullable(),
});
export type SeenIdentity = z.infer<typeof SeenIdentity>;

export const teachingMethods = {
  /** Opens the site for the operator. Unless the profile has an account there, in a temporary one with its proxy, or with none. */
  'teaching.start': method({ site_id: Id, profile_id: Id.optional(), account_id: Id.optional() }, Done),
  /** One site is taught at a time, for as long as its browser is the operator's. */
  'teaching.get': method({}, Lesson.nullable()),
  /** Opens `url` and returns once it has rendered. `asks_sign_in`: it shows a sign-in form. */
  'teaching.visit': method({ url: WebUrl }, z.object({ asks_sign_in: z.boolean() })),
  /** Searches the pages, responses and tokens seen so far for `name` (default: the account's identity). */
  'teaching.find_identity': method({ name: z.string().trim().min(1).max(500).optional() }, TaughtIdentity),
  /** Takes the element at this point as the account name, and answers where it is. */
  'teaching.point': method({ point: Point }, Box),
  /** Says which part of the pointed text is the name. */
  'teaching.name': method({ name: z.string().max(500) }, Done),
  /** Closes the browser. A group without an answer gets no rule. Saving `before` undoes it. */
  'teaching.save': method(
    { answers: z.record(z.string(), RequestAnswer), origins: z.array(z.string()).max(50).default([]) },
    z.object({ site: Site, before: Site }),
  ),

  /** Those that runs wait for come first, then the signed-out ones. */
  'sign_ins.waiting': method(
    { limit: z.int().min(0).max(100_000).default(200) },
    z.object({ total: z.int(), rows: z.array(WaitingSignIn) }),
  ),
  'accounts.identities': method({}, z.array(SeenIdentity)),
};

export const teachingTopics = {
  /** Verifies the account of a profile that the operator holds, whenever a page of its site has loaded. */
  'sign_ins.watch': method({ profile_id: Id }, Verification),
};
