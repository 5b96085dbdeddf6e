import type { Schedules } from '../runs/schedules/schedules';
import type { Handlers } from './dispatcher';

export function scheduleHandlers(schedules: Schedules, firing: boolean): Handlers {
  return {
    'schedules.list': () => ({ firing, rows: schedules.list() }),
    'schedules.preview': ({ when, timezone }) => schedules.preview(when, timezone),
    'schedules.add': (request) => schedules.add(request),
    'schedules.move': ({ id, when, timezone }) => schedules.move(id, when, timezone),
    'schedules.switch': ({ id, enabled }) => schedules.switch(id, enabled),
    'schedules.remove': ({ id }) => schedules.remove(id),
  };
}
