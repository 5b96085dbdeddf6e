import type { ElementDescriptor } from '#shared/descriptor';
import { isVisible, queryDeep } from '../../page/dom';

const MAX_DEPTH = 5;
const MAX_CALENDAR_ELEMENTS = 600;
const SHORTEST_MONTH = 28;

interface Day {
  element: Element;
  number: number;
  /** 0 in the calendar's own month, -1 and 1 in the months that fill its first and last week. */
  month: number;
}

const isDayNumber = (element: Element): boolean =>
  element.childElementCount === 0 && /^\s*[0-3]?\d\s*$/.test(element.textContent);

/** Returns the days of the one month that `container` shows, or null if its numbers do not form one. */
function listDays(container: Element): Day[] | null {
  const elements = container.getElementsByTagName('*');
  if (elements.length < SHORTEST_MONTH || elements.length > MAX_CALENDAR_ELEMENTS) return null;
  const days: Day[] = [];
  let [month, expected] = [-1, 1];
  for (const element of [...elements].filter((each) => isDayNumber(each) && isVisible(each))) {
    const number = Number(element.textContent);
    if (number === 1 && month === 0 && expected > SHORTEST_MONTH) [month, expected] = [1, 1];
    // A week number of 1 is followed by a day of December or by day 1, which starts the month again.
    else if (number === 1 && month < 1 && expected <= 2) [month, expected] = [0, 1];
    if (month >= 0 && number !== expected) continue;
    if (month === 0 && number === 1) days.splice(0, days.length, ...days.filter((day) => day.month < 0));
    if (month >= 0) expected++;
    days.push({ element, number, month });
  }
  const ownDays = days.filter((day) => day.month === 0);
  const columnCount = new Set(ownDays.map(({ element }) => Math.round(getCenterX(element) / 8))).size;
  return ownDays.length >= SHORTEST_MONTH && ownDays.length <= 31 && columnCount >= 7 && columnCount <= 14
    ? days
    : null;
}

function getCenterX(element: Element): number {
  const { left, right } = element.getBoundingClientRect();
  return (left + right) / 2;
}

function findCalendar(element: Element): Day[] | null {
  let container = element.parentElement;
  for (let depth = 0; container && depth < MAX_DEPTH; depth++, container = container.parentElement) {
    const days = listDays(container);
    if (days) return days;
  }
  return null;
}

/** Every calendar has exactly one day 15. */
function listCalendars(): Day[][] {
  return queryDeep('td,div,span,a,button,li,abbr,time')
    .filter((element) => isDayNumber(element) && Number(element.textContent) === 15)
    .flatMap((element) => {
      const days = findCalendar(element);
      return days?.some((day) => day.element === element) ? [days] : [];
    });
}

/** For a day that is named only by its number: which calendar it is in, and which month. */
export function describeCalendarDay(element: Element, name: string): ElementDescriptor['calendar'] {
  const isOwn = (day: Day): boolean => element.contains(day.element);
  const day = /^[0-3]?\d$/.test(name) ? findCalendar(element)?.find(isOwn) : undefined;
  if (!day) return undefined;
  const calendars = listCalendars();
  return { index: calendars.findIndex((days) => days.some(isOwn)), count: calendars.length, month: day.month };
}

export function locateCalendarDay({ name, calendar }: ElementDescriptor): Element | undefined {
  const calendars = listCalendars();
  const days = calendars.length === calendar?.count ? calendars[calendar.index] : undefined;
  return days?.find(({ number, month }) => number === Number(name) && month === calendar?.month)?.element;
}
