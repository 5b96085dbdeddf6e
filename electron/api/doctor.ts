import { Diagnosis } from '#shared/api/app';
import { hostOf } from '#shared/domains';
import type { Environment } from '#shared/environment';
import { messageOf } from '#shared/errors';
import type { AgentServices } from '../agent/services';
import { modelOptions } from '../agent/planning';
import { findBrowser } from '../browser/discover';
import { countLogEntries, ensureLogFile, getLogFilePath } from '../logging/log-file';
import { logProgrammingError } from '../logging/programming-error';
import { fetchThrough } from '../network/fetch-through';
import { selectServiceRoute } from '../network/service-route';
import { DEFAULT_BASE_URLS } from '../planners/planner';
import { echoUrls, trustedCertificates } from '../profiles/echo';
import { parseEgress } from '../trust/egress';
import { describeRuntime } from './runtime';

const RECENT_ERROR_WINDOW_MS = 24 * 3600_000;

/** Checks what a run needs of this machine. Each check returns its finding, or throws what is wrong. */
export function diagnose(
  { store, settings: stored, fleet }: AgentServices,
  only: Diagnosis['name'][] | undefined,
  environment: Environment,
  signal: AbortSignal,
): Promise<Diagnosis[]> {
  const settings = stored.read();
  const checks: Record<Diagnosis['name'], () => Promise<string | Pick<Diagnosis, 'detail' | 'log'>>> = {
    async browser() {
      const { executable, build } = await findBrowser(environment.BELAY_BROWSER ?? settings['browser.path']);
      return `${build.product} ${build.version} at ${executable}`;
    },
    async key() {
      const { model, vendor, baseUrl } = modelOptions(
        environment.GEMINI_MODEL ?? settings['model.id'],
        settings,
        store.vault,
        environment,
      );
      const route = selectServiceRoute(new URL(baseUrl ?? DEFAULT_BASE_URLS[vendor]), environment);
      const proxy = route === 'direct' ? '' : `, through the proxy at ${route.host}:${route.port}`;
      return `A key for ${model} is set. It is first tried by a run${proxy}.`;
    },
    async vault() {
      store.vault.requireOpen();
      return `Open, and protected by ${store.vault.protection === 'keychain' ? 'the system keychain' : 'a passphrase'}.`;
    },
    async proxy_echo() {
      // The echo is for proxies to reach, and this machine may have no way out but through one.
      const [first] = fleet.records.table('profiles').keys();
      const problems: string[] = [];
      for (const url of echoUrls(settings)) {
        try {
          const route =
            first === undefined ? selectServiceRoute(new URL(url), environment) : fleet.profiles.route(first);
          const egress = parseEgress(
            (await fetchThrough(route, url, await trustedCertificates(settings), signal)).body,
          );
          if (egress) return `${hostOf(url)} sees ${first ?? 'this machine'} at ${egress.ip} in ${egress.country}.`;
          problems.push(`${hostOf(url)} gave no address and country.`);
        } catch (error) {
          problems.push(`${hostOf(url)}: ${messageOf(error)}`);
        }
      }
      throw new Error(problems.join(' '));
    },
    runtime: () => Promise.resolve(describeRuntime(process.versions)),
    async log() {
      const path = getLogFilePath(store.folder);
      ensureLogFile(path);
      const errorCount = await countLogEntries(path, Date.now() - RECENT_ERROR_WINDOW_MS);
      return {
        detail: `${errorCount} ${errorCount === 1 ? 'error' : 'errors'} in the last 24 hours, in ${path}`,
        log: { path, recent_error_count: errorCount },
      };
    },
  };
  return Promise.all(
    (only ?? Diagnosis.shape.name.options).map((name) =>
      checks[name]().then(
        (result) => ({ name, ok: true, ...(typeof result === 'string' ? { detail: result } : result) }),
        (error: unknown) => {
          logProgrammingError(error);
          return { name, ok: false, detail: messageOf(error) };
        },
      ),
    ),
  );
}
