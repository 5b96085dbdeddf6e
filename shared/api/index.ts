import type { z } from 'zod';
import { appMethods, appTopics } from './app';
import { historyMethods } from './history';
import { hostMethods } from './hosts';
import { liveMethods, liveTopics } from './live';
import { profileMethods } from './profiles';
import { routineMethods } from './routines';
import { runMethods, runTopics } from './runs';
import { scheduleMethods } from './schedules';
import { shellMethods, shellTopics } from './shell';
import { teachingMethods, teachingTopics } from './teaching';
import { vaultMethods } from './vault';

/** The one contract between the owner process and the console, the command line and MCP. */
export const methods = {
  ...appMethods,
  ...profileMethods,
  ...runMethods,
  ...historyMethods,
  ...hostMethods,
  ...liveMethods,
  ...routineMethods,
  ...scheduleMethods,
  ...shellMethods,
  ...teachingMethods,
  ...vaultMethods,
};

export const topics = {
  ...appTopics,
  ...runTopics,
  ...liveTopics,
  ...shellTopics,
  ...teachingTopics,
};

type Declared = typeof methods & typeof topics;
export type MethodName = keyof typeof methods;
export type TopicName = keyof typeof topics;

/** What a client sends, what a handler receives once defaults are filled in, and what comes back. */
export type InputOf<Name extends keyof Declared> = z.input<Declared[Name]['input']>;
export type ParsedInputOf<Name extends keyof Declared> = z.output<Declared[Name]['input']>;
export type OutputOf<Name extends keyof Declared> = z.output<Declared[Name]['output']>;
