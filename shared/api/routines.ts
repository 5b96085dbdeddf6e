import { z } from 'zod';
import { Box, Point } from '../action';
import { Contract } from '../contract';
import { AnchorMethod } from '../model/anchor';
import { Output, OutputType } from '../output';
import { Routine, RoutineStep } from '../routine';
import { Done, Id, method } from './method';
import { Task } from './runs';

export const RoutineVersion = z.object({ routine: Routine, note: z.string(), created_at: z.number() });
export type RoutineVersion = z.infer<typeof RoutineVersion>;

/** What a model did to finish a run whose routine had drifted, as the routine's next version. */
export const Repair = z.object({
  run_id: z.string(),
  batch_id: z.string(),
  task_name: z.string(),
  /** Why the routine stopped. */
  drift: z.string(),
  before: Routine,
  after: Routine,
  waiting_run_ids: z.array(z.string()),
});
export type Repair = z.infer<typeof Repair>;

export const RecordingState = z.object({
  purpose: z.enum(['routine', 'sign_in']),
  steps: z.array(z.object({ text: z.string(), shown: z.string().optional(), expects: z.string() })),
  /** Why it cannot be saved as it stands. */
  problem: z.string().nullable(),
  /** What a routine of these steps would be allowed beyond reading pages. */
  permissions: z.array(z.string()),
});
export type RecordingState = z.infer<typeof RecordingState>;

const profile = { profile_id: Id };
const Name = z.string().trim().min(1).max(200);

export const routineMethods = {
  /** A task that repeats a succeeded run, naming no profile or account. Nothing is stored. */
  'routines.from_run': method({ id: Id }, Contract),
  /** Newest first. `id` is a saved task's id or name. */
  'routines.versions': method({ id: Id }, z.array(RoutineVersion)),
  'routines.edit': method({ id: Id, steps: z.array(RoutineStep).max(500) }, Task),
  /** Brings an older version back as a new one. */
  'routines.restore': method({ id: Id, version: z.int() }, Task),
  /** A person confirms a succeeded run of a saved routine, whose steps then expect what they caused in it. */
  'routines.adopt': method({ id: Id }, Task),
  'routines.repairs': method({}, z.array(Repair)),
  /** `id` is the repairing run's, or its batch's. Resumes the runs that waited, and gives the task as it now is. */
  'routines.accept': method({ id: Id }, z.object({ contract: Contract, run_ids: z.array(z.string()) })),
  'routines.reject': method({ id: Id }, Done),

  /** Opens the account's start page in a profile that the operator holds, and records their input from there. */
  'recording.start': method({ ...profile, purpose: RecordingState.shape.purpose.default('routine') }, Done),
  'recording.get': method(profile, RecordingState.nullable()),
  /** The value at a point. With a `name`, it becomes an output. */
  'recording.point': method(
    {
      ...profile,
      point: Point,
      as: OutputType.exclude(['file']),
      name: z.string().trim().min(1).max(100).optional(),
      method: AnchorMethod.optional(),
      selector: z.string().trim().min(1).max(2000).optional(),
    },
    z.object({
      text: z.string(),
      label: z.string(),
      box: Box,
      /** How it is found, in words. */
      source: z.string(),
      /** The ways in which it can be found, the preferred one first. */
      methods: z.array(AnchorMethod),
      /** The selector that the method `selector` uses. */
      selector: z.string(),
    }),
  ),
  'recording.remove_step': method({ ...profile, index: z.int().min(0) }, Done),
  /** With the name of a saved routine, the steps become its next version. */
  'recording.save_routine': method({ ...profile, name: Name }, Task),
  /** The task that the recording would be saved as, with the values that it shows on this account. */
  'recording.preview': method(
    profile,
    z.object({ contract: Contract, account_label: z.string().nullable(), output: Output }),
  ),
  'recording.save_sign_in': method(profile, Done),
  'recording.discard': method(profile, Done),
};
