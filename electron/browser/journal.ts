const MAX_ENTRIES = 30;
const MAX_LENGTH = 2000;

/** What happened since the last look that a screenshot does not show. A noisy page cannot make it grow. */
export class Journal {
  #notices: string[] = [];
  #consoleErrors: string[] = [];

  constructor(private readonly secrets: () => readonly string[]) {}

  notice(text: string): void {
    this.#add(this.#notices, text);
  }

  consoleError(text: string): void {
    this.#add(this.#consoleErrors, text);
  }

  take(): { notices: string[]; consoleErrors: string[] } {
    const taken = { notices: this.#notices, consoleErrors: this.#consoleErrors };
    this.#notices = [];
    this.#consoleErrors = [];
    return taken;
  }

  /** Secrets go before the cut, since half a secret would get past the redactor. */
  #add(entries: string[], text: string): void {
    const entry = text.length > MAX_LENGTH ? withoutSecrets(text, this.secrets()).slice(0, MAX_LENGTH) : text;
    if (entries.includes(entry)) return;
    if (entries.push(entry) > MAX_ENTRIES) entries.shift();
  }
}

export function withoutSecrets(text: string, secrets: readonly string[]): string {
  return secrets.filter(Boolean).reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text);
}
