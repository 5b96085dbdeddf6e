import { isRecord } from '../json';

type Row = Record<string, unknown>;

/** The lists of records with ids in a JSON document, by their top-level key. An empty list counts. */
function findRecordLists(document: unknown): Map<string, Row[]> {
  const members: [string, unknown][] = isRecord(document) ? Object.entries(document) : [['', document]];
  const isRecordList = (member: unknown): member is Row[] =>
    Array.isArray(member) && member.every((row) => isRecord(row) && 'id' in row);
  return new Map(members.flatMap(([key, member]) => (isRecordList(member) ? [[key, member]] : [])));
}

/** Whether saving `document` could drop records, so that it is worth comparing with the stored one. */
export function hasRecordList(document: unknown): boolean {
  return findRecordLists(document).size > 0;
}

/**
 * How many records of the `stored` document are missing from the `sent` one that replaces it. A list that has only
 * changed or new records is a partial update and removes none: a whole document repeats what did not change.
 */
export function countRemovedRecords(stored: unknown, sent: unknown): number {
  const storedLists = findRecordLists(stored);
  const counts = [...findRecordLists(sent)].map(([key, sentRows]) => {
    const storedRows = storedLists.get(key) ?? storedLists.get('') ?? [];
    const sentById = new Map(sentRows.map((row) => [row.id, row]));
    const isUnchanged = (row: Row): boolean =>
      sentById.has(row.id) &&
      Object.entries(row).every(
        ([name, value]) => JSON.stringify(value) === JSON.stringify(sentById.get(row.id)?.[name]),
      );
    const isWholeList = sentRows.length === 0 || storedRows.some(isUnchanged);
    return isWholeList ? storedRows.filter(({ id }) => !sentById.has(id)).length : 0;
  });
  return counts.reduce((sum, count) => sum + count, 0);
}
