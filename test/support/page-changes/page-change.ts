/**
 * `data-it` marks the element that is recorded on the first page and, where there is one, the right element on the
 * second. The matcher never reads that attribute.
 */
export interface PageChange {
  name: string;
  /** A harmless change should replay. A harmful one may stop, and must never give another element or value. */
  harmless: boolean;
  before: string;
  after: string;
  /** Absent for a click. */
  read?: { as: string; raw: string | null };
}

type Edit = string | ((html: string) => string);

const change =
  (harmless: boolean) =>
  (name: string, before: string, edit: Edit, read?: PageChange['read']): PageChange => {
    const after = typeof edit === 'string' ? edit : edit(before);
    if (after === before) throw new Error(`"${name}" changes nothing.`);
    return { name, harmless, before, after, read };
  };

export const harmless = change(true);
export const harmful = change(false);
export const number = (raw: string | null) => ({ as: 'number', raw });
export const text = (raw: string | null) => ({ as: 'string', raw });

export function table(headers: string[], rows: string[][]): string {
  const cells = (tag: string, row: string[]) => `<tr>${row.map((cell) => `<${tag}>${cell}</${tag}>`).join('')}</tr>`;
  return `<table><thead>${cells('th', headers)}</thead><tbody>${rows.map((row) => cells('td', row)).join('')}</tbody></table>`;
}
