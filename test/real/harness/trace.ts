const MAX_LINE_LENGTH = 700;

const EVENT_FORMATTERS = {
  page_observed: ({ url }) => url,
  checks_made: ({ occasion, checks }) =>
    checks.some(({ state }) => state !== 'verified') && `${occasion} ${JSON.stringify(checks)}`,
  action_proposed: ({ description, permission }) => `${description} ${permission ?? ''}`,
  action_ended: ({ outcome, detail, milliseconds }) => `${outcome} in ${milliseconds} ms ${detail ?? ''}`,
  question_asked: ({ question: { kind, trigger, title, detail, rule } }) =>
    JSON.stringify({ kind, trigger, title, detail, rule }),
  write_intended: ({ write }) => `${write.permission} ${write.method} ${write.url} ${write.operation ?? ''}`,
  human_review_required: ({ reason, detail }) => `${reason}: ${detail}`,
};
const OMITTED_EVENT_TYPES = new Set(['run_created', 'run_queued', 'model_replied', 'result_reported']);

/** Formats a run's events, one per line, each with its offset in seconds. */
export function formatRunTrace({ profile_id: profileId, events }) {
  const lines = events.flatMap(({ type, at, seq: _seq, hash: _hash, actor: _actor, caller: _caller, ...fields }) => {
    const text = !OMITTED_EVENT_TYPES.has(type) && (EVENT_FORMATTERS[type] ?? JSON.stringify)(fields);
    return text ? [`  ${((at - events[0].at) / 1000).toFixed(1)} ${type} ${text}`.slice(0, MAX_LINE_LENGTH)] : [];
  });
  return [`Run of ${profileId}:`, ...lines].join('\n');
}
