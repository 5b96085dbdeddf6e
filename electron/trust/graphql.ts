import { Kind, OperationTypeNode, parse, type DocumentNode, type SelectionSetNode } from 'graphql';
import { isRecord, parseJson } from './json';
import type { Field, RequestContent } from './request-content';

const MOST_TOKENS = 50_000;
const ENVELOPE_KEY = /^(query|variables|operationName|extensions|id|documentId|doc_id|queryId|query_hash)$/;
const PERSISTED_KEY = /^(documentId|doc_id|queryId|query_hash|id)$/;

export interface GraphqlOperation {
  /** `opaque` when the document is not in the request, or cannot be read. */
  type: 'read' | 'mutation' | 'opaque';
  name: string | null;
  /** A mutation's top-level fields, which say what it does whatever it is called. */
  calls: string[];
}

type Envelope = Record<string, unknown>;

/** The socket protocols wrap each operation in a `subscribe` or `start` message. */
export function isOperationMessage(json: unknown): json is Envelope {
  return isRecord(json) && 'payload' in json && (json.type === 'subscribe' || json.type === 'start');
}

function parseDocument(source: unknown): DocumentNode | null {
  if (typeof source !== 'string' || !/^\s*(?:[{#]|query\b|mutation\b|subscription\b|fragment\b)/.test(source))
    return null;
  try {
    return parse(source, { noLocation: true, maxTokens: MOST_TOKENS });
  } catch {
    return null;
  }
}

function fieldNames({ selections }: SelectionSetNode): string[] {
  return selections.flatMap((selection) =>
    selection.kind === Kind.INLINE_FRAGMENT ? fieldNames(selection.selectionSet) : selection.name.value,
  );
}

function operationsIn(envelope: Envelope, atEndpoint: boolean, chosenNames: Set<string>): GraphqlOperation[] | null {
  const name = typeof envelope.operationName === 'string' && envelope.operationName ? envelope.operationName : null;
  const keys = Object.keys(envelope);
  const document = parseDocument(envelope.query);
  if (!document) {
    const persisted = JSON.stringify(envelope.extensions ?? '').includes('persistedQuery');
    const named = atEndpoint && ('query' in envelope || keys.some((key) => PERSISTED_KEY.test(key)));
    return persisted || named ? [{ type: 'opaque', name, calls: [] }] : null;
  }
  const all = document.definitions.filter((definition) => definition.kind === Kind.OPERATION_DEFINITION);
  const chosen = all.filter((operation) => operation.name && chosenNames.has(operation.name.value));
  // Elsewhere, a `query` beside other fields may be only one of a write's values.
  const enveloped = atEndpoint || keys.every((key) => ENVELOPE_KEY.test(key));
  // Given both, a server may run the stored document instead of the one shown.
  const trusted = enveloped && !keys.some((key) => key !== 'id' && PERSISTED_KEY.test(key));
  const operations = (name && chosen.length > 0 ? chosen : all).map((operation): GraphqlOperation => {
    const mutation = operation.operation === OperationTypeNode.MUTATION;
    const calls = mutation ? fieldNames(operation.selectionSet) : [];
    return {
      type: mutation ? 'mutation' : trusted ? 'read' : 'opaque',
      name: operation.name?.value ?? calls[0] ?? null,
      calls,
    };
  });
  return operations.length > 0 ? operations : null;
}

/** A field given twice makes one envelope for each value, since servers differ in which they take. */
function envelopesOf(fields: Field[]): Envelope[] {
  const envelope = Object.fromEntries(fields);
  const documents = fields.filter(([name]) => name === 'query').slice(0, -1);
  return fields.length === 0 ? [] : [envelope, ...documents.map(([, query]) => ({ ...envelope, query }))];
}

/** Every operation that a request would run, or null when it is not GraphQL. */
export function graphqlOperations(content: RequestContent): GraphqlOperation[] | null {
  const atEndpoint = /graphql|\bgql\b/i.test(content.url.hostname + content.url.pathname);
  const upload = content.form.find(([name]) => name === 'operations');
  const json = upload ? parseJson(upload[1]) : content.json;
  const wrapped = content.method === 'SEND' && isOperationMessage(json);
  const sent = json === undefined ? envelopesOf(content.form) : [wrapped ? json.payload : json].flat();
  const chosenNames = new Set(
    content.fields.filter(([name]) => /^(payload\.)?operationName$/.test(name)).map(([, value]) => value),
  );
  const read = (envelope: unknown): GraphqlOperation[] | null =>
    isRecord(envelope) ? operationsIn(envelope, atEndpoint, upload ? new Set() : chosenNames) : null;

  const inBody = sent.map(read);
  const inAddress = envelopesOf(content.query).flatMap((envelope) => read(envelope) ?? []);
  if (inAddress.length === 0 && inBody.every((operations) => operations === null)) return null;
  const opaque: GraphqlOperation = { type: 'opaque', name: null, calls: [] };
  const unseen =
    content.doubtful || content.raw !== null || (sent.length === 0 && !atEndpoint && content.method !== 'GET');
  const addressed = sent.length > 0 ? inAddress.filter((operation) => operation.type !== 'opaque') : inAddress;
  return [...addressed, ...inBody.flatMap((operations) => operations ?? opaque), ...(unseen ? [opaque] : [])];
}
