import { seenIdentities } from '../profiles/identities';
import { waitingSignIns, watchSignIn } from '../sessions/sign-in-queue';
import { Teaching } from '../sessions/teaching';
import type { Core } from './core';
import type { Handlers } from './dispatcher';

export function teachingHandlers({ services }: Core): Handlers {
  const teaching = new Teaching(services);
  return {
    'teaching.start': (input, { client, signal }) => teaching.start(input, client, signal),
    'teaching.get': () => teaching.lesson(),
    'teaching.visit': ({ url }, { signal }) => teaching.visitPage(url, signal),
    'teaching.find_identity': ({ name }, { signal }) => teaching.findIdentity(name, signal),
    'teaching.point': ({ point }, { signal }) => teaching.point(point, signal),
    'teaching.name': ({ name }) => teaching.name(name),
    'teaching.save': (input, { signal }) => teaching.save(input, signal),

    'sign_ins.waiting': ({ limit }) => {
      const waiting = waitingSignIns(services);
      return { total: waiting.length, rows: waiting.slice(0, limit) };
    },
    'sign_ins.watch': ({ profile_id }, { signal }, emit) => watchSignIn(services, profile_id, emit, signal),
    'accounts.identities': () => seenIdentities(services.fleet.records),
  };
}
