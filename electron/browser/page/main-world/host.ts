import { BINDING, type PageAnswer, type PageRequest } from '../signals';

type Binding = (request: PageRequest) => Promise<PageAnswer>;

const binding = Reflect.get(globalThis, BINDING) as Binding;

/** Without an answer, nothing passes. */
export async function ask(request: PageRequest): Promise<PageAnswer> {
  try {
    return await binding(request);
  } catch {
    return { pass: false };
  }
}

type Method = (this: never, ...parameters: never[]) => unknown;

/** Puts a function in front of a built-in one, which keeps its name and length. */
export function intercept<Owner extends object>(
  owner: Owner | undefined,
  name: keyof Owner & string,
  handler: (proceed: (...parameters: unknown[]) => unknown, parameters: unknown[], self: unknown) => unknown,
): void {
  const original = owner?.[name] as Method | undefined;
  if (!owner || !original) return;
  const apply = (target: Method, self: unknown, parameters: unknown[]): unknown =>
    handler((...passed) => Reflect.apply(target, self, passed), parameters, self);
  Reflect.set(owner, name, new Proxy(original, { apply }));
}
