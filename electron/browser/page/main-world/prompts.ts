import type { PageRequest } from '../signals';
import { ask, intercept } from './host';

type Permission = Extract<PageRequest, { kind: 'permission' }>['what'];

/** The browser refuses these prompts without a trace, and the agent should know why nothing happened. */
export function reportPrompts(): void {
  const report = <Owner extends object>(owner: Owner | undefined, name: keyof Owner & string, what: Permission): void =>
    intercept(owner, name, (proceed, parameters) => {
      void ask({ kind: 'permission', what });
      return proceed(...parameters);
    });
  // Insecure pages lack some of these interfaces.
  const scope: Partial<typeof globalThis> = globalThis;
  report(scope.Notification, 'requestPermission', 'notifications');
  report(scope.Geolocation?.prototype, 'getCurrentPosition', 'location');
  report(scope.Geolocation?.prototype, 'watchPosition', 'location');
  report(scope.MediaDevices?.prototype, 'getUserMedia', 'camera or microphone');
  report(scope.Clipboard?.prototype, 'readText', 'clipboard');

  // Without a window, a passkey dialog would block the page's input with nobody to close it.
  for (const method of ['get', 'create'] as const) {
    intercept(scope.CredentialsContainer?.prototype, method, (proceed, parameters) => {
      const options = parameters[0] as CredentialRequestOptions | undefined;
      if (!options?.publicKey || options.mediation === 'conditional') return proceed(...parameters);
      return ask({ kind: 'permission', what: 'passkey' }).then(({ pass }) => {
        if (!pass) throw new DOMException('The operation either timed out or was not allowed.', 'NotAllowedError');
        return proceed(...parameters);
      });
    });
  }
}
