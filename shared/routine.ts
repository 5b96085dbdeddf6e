import { z } from 'zod';
import { Action } from './action';
import { ACTION_TRAITS, isTextAction } from './model/action-traits';
import { StepExpectation } from './model/expectation';

export const RoutineStep = z.strictObject({
  action: Action,
  intent: z.string().optional(),
  /** Absent in a step that was written by hand or saved by 0.1.0, which runs under the general rules. */
  expect: StepExpectation.optional(),
});
export type RoutineStep = z.infer<typeof RoutineStep>;

export const Routine = z.strictObject({
  version: z.int().min(1).default(1),
  /** What the model run that it was saved from cost, and so what each replay saves. */
  model_cost_usd: z.number().min(0).optional(),
  steps: z.array(RoutineStep).max(500),
});
export type Routine = z.infer<typeof Routine>;

const SECRETS = ['username', 'password', 'totp'] as const;
export type Secret = (typeof SECRETS)[number];

export const secretReference = (secret: Secret): string => `{{secret.${secret}}}`;

/** The stored secret that a step types. A reference is the whole of a field's text, or it is none. */
export function secretTypedBy(action: Action): Secret | undefined {
  return SECRETS.find((secret) => isTextAction(action) && action.text === secretReference(secret));
}

const SIGN_IN_ACTIONS = Object.entries(ACTION_TRAITS).flatMap(([kind, traits]) =>
  traits.isAllowedInSignIn ? kind : [],
);

/** A site's own way of signing in, for where filling its form is not enough. */
export const SignInSteps = z
  .array(RoutineStep)
  .min(1)
  .max(50)
  .refine(
    (steps) => steps.every(({ action }) => SIGN_IN_ACTIONS.includes(action.kind)),
    `may hold only these actions: ${SIGN_IN_ACTIONS.join(', ')}`,
  )
  .refine(
    (steps) => SECRETS.every((secret) => steps.filter(({ action }) => secretTypedBy(action) === secret).length < 2),
    'may type the username, the password and the code once each, since more tries lock accounts',
  );
