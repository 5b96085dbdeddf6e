const MAX_CELL_LENGTH = 8000;
/** Scientific notation as a spreadsheet writes it. The digits of the original id or code cannot be recovered. */
const SHORTENED_NUMBER = /^-?\d([.,]\d+)?(E\+\d{2,3}|e\+[1-9]\d)$/;
/**
 * A spreadsheet writes its error values to CSV in its display language. The names are enumerated because their shape
 * also matches hashtags and passwords, such as `#SALE!`.
 */
const ERROR_NAMES_BY_LANGUAGE = {
  en: 'N/A REF! VALUE! NAME? NUM! NULL! SPILL! CALC! ERROR!',
  cs: 'NENÍ_K_DISPOZICI ODKAZ! HODNOTA! NÁZEV? ČÍSLO!',
  da: 'I/T REFERENCE! VÆRDI! NAVN? NUM!',
  de: 'NV BEZUG! WERT! ZAHL! ÜBERLAUF! KALK!',
  es: 'N/D ¡REF! ¡VALOR! ¿NOMBRE? ¡NUM! ¡NULO!',
  fi: 'PUUTTUU PUUTTUU! VIITTAUS! ARVO! NIMI? LUKU!',
  fr: 'VALEUR! NOM? NOMBRE! NUL!',
  hu: 'HIÁNYZIK HIV! ÉRTÉK! NÉV? SZÁM! ZÉRÓOSZTÓ!',
  it: 'RIF! VALORE! NOME? NULLO!',
  nb: 'VERDI!',
  nl: 'N/B VERW! WAARDE! NAAM? GETAL! LEEG!',
  pl: 'N/D! ADR! ARG! NAZWA? LICZBA! ZERO!',
  pt: 'VALOR! NÚM! NULO!',
  ru: 'Н/Д ССЫЛКА! ЗНАЧ! ИМЯ? ЧИСЛО! ПУСТО!',
  sv: 'SAKNAS SAKNAS! REFERENS! VÄRDEFEL! NAMN? OGILTIGT!',
  tr: 'YOK BAŞV! DEĞER! AD? SAYI! BOŞ!',
};
const ERROR_VALUES = new Set(
  Object.values(ERROR_NAMES_BY_LANGUAGE).flatMap((names) => names.split(' ').map((name) => `#${name}`)),
);
/** Division by zero in any language, a column that is too narrow, and LibreOffice's error codes. */
const ERROR_PATTERN = /^(#¡?[\p{Lu}_]+\/0!|#{5,}|Err:5\d\d)$/u;

/** Undoes a space before the quotes, which hides them from the parser, and the `="007"` that keeps zeros in Excel. */
export function cleanCell(cell: string): string {
  const [, quoted] = /^(?:\s+|=)"(.*)"\s*$/s.exec(cell) ?? [];
  return (quoted?.replaceAll('""', '"') ?? cell).trim();
}

/** Like `findSpreadsheetDamage`, and also checks the length. */
export function findCellProblem(columnName: string, cell: string): string | undefined {
  if (cell.length > MAX_CELL_LENGTH) return `"${columnName}" is longer than ${MAX_CELL_LENGTH} characters.`;
  return findSpreadsheetDamage(columnName, cell);
}

/** Why `cell` of the column `columnName` cannot be used, or undefined. The message never quotes a possible secret. */
export function findSpreadsheetDamage(columnName: string, cell: string): string | undefined {
  if (ERROR_VALUES.has(cell) || ERROR_PATTERN.test(cell)) return `"${columnName}" holds a spreadsheet error, ${cell}.`;
  if (SHORTENED_NUMBER.test(cell))
    return `A spreadsheet has shortened the number in "${columnName}" to scientific notation. Format that column as text and enter it again.`;
  return undefined;
}

/** Whether `text` is the placeholder that a dashboard or an export shows instead of a secret. */
export function isMaskedSecret(text: string): boolean {
  return /^[*•●∙·]{4,}$/.test(text);
}
