/** They apply to Belay's own calls to a model service or remote host, and never to a profile's traffic. */
export const PROXY_VARIABLES = [
  'https_proxy',
  'HTTPS_PROXY',
  'http_proxy',
  'HTTP_PROXY',
  'no_proxy',
  'NO_PROXY',
] as const;

/** The variables of a client that apply to its own commands and runs. They are never stored and never reach a browser. */
export const CLIENT_VARIABLES = [
  'BELAY_BROWSER',
  'GEMINI_API_KEY',
  'GOOGLE_API_KEY',
  'GEMINI_MODEL',
  'GOOGLE_GEMINI_BASE_URL',
  'OPENAI_API_KEY',
  'OPENAI_BASE_URL',
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_BASE_URL',
  ...PROXY_VARIABLES,
] as const;

export type Environment = Partial<Record<(typeof CLIENT_VARIABLES)[number], string>>;

export function clientEnvironment(variables: Record<string, string | undefined>): Environment {
  return Object.fromEntries(CLIENT_VARIABLES.filter((name) => variables[name]).map((name) => [name, variables[name]]));
}
