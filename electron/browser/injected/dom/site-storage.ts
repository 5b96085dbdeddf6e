/** A key or value is under its plain name if JSON can hold it, and otherwise under the `Encoded` one. */
interface SavedRecord {
  key?: unknown;
  keyEncoded?: unknown;
  value?: unknown;
  valueEncoded?: unknown;
}

interface SavedKeyPath {
  name: string;
  keyPath?: string;
  keyPathArray?: string[];
}

interface SavedStore extends SavedKeyPath {
  autoIncrement: boolean;
  indexes: (SavedKeyPath & IDBIndexParameters)[];
  records: SavedRecord[];
}

interface SavedDatabase {
  name: string;
  version: number;
  stores: SavedStore[];
}

const TYPED_ARRAYS: Record<string, new (buffer: ArrayBuffer) => unknown> = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};

const decodeBase64 = (text: string): ArrayBuffer => Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)).buffer;

/** Decoders of the values that Playwright writes as `{ TAG: payload }`. */
const SCALAR_DECODERS: Record<string, (payload: never) => unknown> = {
  v: (name: string) => (name === 'undefined' ? undefined : name === 'null' ? null : Number(name)),
  d: (text: string) => new Date(text),
  bi: (digits: string) => BigInt(digits),
  r: ({ p, f }: { p: string; f: string }) => RegExp(p, f),
  ab: ({ b }: { b: string }) => decodeBase64(b),
  ta: ({ b, k }: { b: string; k: string }) => new (TYPED_ARRAYS[k] ?? Uint8Array)(decodeBase64(b)),
};

/** Older Playwright versions write `{ a: [...] }` and `{ o: [{ k, v }] }`. Returns the newer `[TAG, ...members]`. */
function getTaggedMembers(encoded: object): unknown[] | null {
  if (Array.isArray(encoded)) return encoded as unknown[];
  const { a, o } = encoded as { a?: unknown[]; o?: { k: string; v: unknown }[] };
  return a ? ['a', ...a] : o ? ['o', ...o.flatMap(({ k, v }) => [k, v])] : null;
}

/** `containers` holds the arrays, objects, maps and sets in order of appearance, which is what `{ ref }` counts. */
function decodeValue(encoded: unknown, containers: unknown[] = []): unknown {
  if (typeof encoded !== 'object' || encoded === null) return encoded;
  if ('ref' in encoded) return containers[Number(encoded.ref) - 1];
  const [tag, ...members] = getTaggedMembers(encoded) ?? [];
  if (tag === undefined) {
    const [[scalarTag, payload] = ['']] = Object.entries(encoded);
    const decode = SCALAR_DECODERS[scalarTag];
    if (!decode) throw new Error(`Unknown value type "${scalarTag}".`);
    return decode(payload as never);
  }
  const container = tag === 'a' ? [] : tag === 's' ? new Set() : tag === 'm' ? new Map() : {};
  containers.push(container);
  const values = members.map((member) => decodeValue(member, containers));
  for (const [index, value] of values.entries()) {
    if (Array.isArray(container)) container.push(value);
    else if (container instanceof Set) container.add(value);
    else if (index % 2 === 0) continue;
    else if (container instanceof Map) container.set(values[index - 1], value);
    else Object.defineProperty(container, String(values[index - 1]), { value, enumerable: true });
  }
  return container;
}

function waitForRequest<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.addEventListener('success', () => resolve(request.result));
    request.addEventListener('error', () => reject(request.error ?? new Error('The request failed.')));
  });
}

function createStore(database: IDBDatabase, { name, autoIncrement, indexes, records, ...path }: SavedStore): void {
  const store = database.createObjectStore(name, { autoIncrement, keyPath: path.keyPathArray ?? path.keyPath });
  for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
  for (const record of records) {
    const key = 'key' in record ? record.key : decodeValue(record.keyEncoded);
    store.put('value' in record ? record.value : decodeValue(record.valueEncoded), key as IDBValidKey | undefined);
  }
}

/** Creates `databases`, given in the form of Playwright's storage state. Returns false if the browser refuses one. */
export async function importDatabases(databases: unknown[]): Promise<boolean> {
  try {
    for (const { name, version, stores } of databases as SavedDatabase[]) {
      await waitForRequest(indexedDB.deleteDatabase(name));
      const request = indexedDB.open(name, version);
      request.addEventListener('upgradeneeded', () => stores.forEach((store) => createStore(request.result, store)));
      (await waitForRequest(request)).close();
    }
    return true;
  } catch {
    return false;
  }
}

/** Makes a frame of `url` the only content of the document, and resolves when it has loaded. */
export function loadFrame(url: string): Promise<void> {
  const frame = Object.assign(document.createElement('iframe'), { src: url });
  document.documentElement.replaceChildren(frame);
  return new Promise((resolve) => frame.addEventListener('load', () => resolve()));
}
