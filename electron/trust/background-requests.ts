import { covers, hostOf } from '#shared/domains';
import type { RequestFacts } from '#shared/request';
import type { Site } from '#shared/site';
import { isRecord } from './json';
import type { RequestContent } from './request-content';

/** Hosts that take in measurements. A vendor's own console is not among them: it may be somebody's site. */
const TELEMETRY_HOSTS = `
  google-analytics.com googletagmanager.com doubleclick.net googlesyndication.com googleadservices.com
  api.segment.io api-js.mixpanel.com api.amplitude.com api2.amplitude.com api.eu.amplitude.com heapanalytics.com
  ingest.sentry.io ingest.us.sentry.io ingest.de.sentry.io notify.bugsnag.com sessions.bugsnag.com nr-data.net
  browser-intake-datadoghq.com browser-intake-datadoghq.eu dc.services.visualstudio.com events.data.microsoft.com
  clarity.ms bat.bing.com hotjar.io in.hotjar.com rs.fullstory.com i.posthog.com cloudflareinsights.com
  events.launchdarkly.com logx.optimizely.com px.ads.linkedin.com analytics.tiktok.com ct.pinterest.com
  mc.yandex.ru mc.yandex.com hm.baidu.com scorecardresearch.com omtrdc.net r.stripe.com m.stripe.com`
  .trim()
  .split(/\s+/);
const TELEMETRY_PATH =
  /^\/(?:cdn-cgi\/rum|_vercel\/(?:insights|speed-insights)\/\w+|(?:g|j|ccm)\/collect|(?:matomo|piwik)\.php)$/;
const TELEMETRY_ADDRESS = /^(?:www\.facebook\.com\/tr\/?|plausible\.io\/api\/event|play\.google\.com\/log)$/;
const BOT_CHECK =
  /^[^/]+\/cdn-cgi\/challenge-platform\/|^www\.(?:google\.com|recaptcha\.net)\/recaptcha\/|^(?:[\w-]+\.)*hcaptcha\.com\//;
const SOCKET_UPKEEP = /^(?:ping|pong|heartbeat|keep_?alive|ka|connection_init|2|3|5|40|2probe)$/i;

export function isTelemetry(site: Site | null, request: RequestFacts, { url }: RequestContent): boolean {
  if (request.resourceType === 'Ping' || request.resourceType === 'CSPViolationReport') return true;
  if (request.resourceType === 'Document') return false;
  if (/^application\/(csp-report|reports\+json)/.test(request.headers['content-type'] ?? '')) return true;
  const host = hostOf(url.href);
  const foreign = !covers(site?.domains ?? [], host);
  return (
    TELEMETRY_PATH.test(url.pathname) ||
    url.searchParams.has('sentry_key') ||
    (foreign && (covers(TELEMETRY_HOSTS, host) || TELEMETRY_ADDRESS.test(host + url.pathname)))
  );
}

/** Traffic that changes nothing, and without which a site would drop the connection or put up a challenge. */
export function isUpkeep({ method, url, json, raw }: RequestContent): boolean {
  if (method !== 'SEND') return method === 'POST' && BOT_CHECK.test(url.hostname + url.pathname);
  if (!isRecord(json)) return SOCKET_UPKEEP.test(raw ?? '');
  const plain = Object.keys(json).every((key) => /^(type|event|id|ref|ts|time|timestamp|topic|payload)$/.test(key));
  const kind = json.type ?? json.event;
  const unsubscribes = /graphql/i.test(url.pathname) && (kind === 'complete' || kind === 'stop');
  return plain && (unsubscribes || (typeof kind === 'string' && SOCKET_UPKEEP.test(kind)));
}
