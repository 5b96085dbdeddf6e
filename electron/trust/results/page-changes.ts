import type { PageFacts } from '#shared/page';

export const ALERT_NOTICE = /^The page showed an alert: (.*)/s;

const countDialogs = ({ structure }: PageFacts): number => structure?.dialogs.length ?? 0;

export function hasNewDialog(before: PageFacts | undefined, after: PageFacts | undefined): boolean {
  return before !== undefined && after !== undefined && countDialogs(after) > countDialogs(before);
}

/** Returns an error that the page has started to show in an alert. On another page, alerts are part of its content. */
export function findNewAlert(before: PageFacts | undefined, after: PageFacts | undefined): string | undefined {
  const { alerts = [], messages = [] } = (before && after?.url === before.url && after.structure) || {};
  return messages.find(
    ({ text, tone }) =>
      tone === 'error' &&
      alerts.some((alert) => alert.includes(text.slice(0, 60))) &&
      !before?.text.includes(text.slice(0, 60)),
  )?.text;
}
