import { format } from 'numfmt';
import { Parser } from 'saxen';

const EXCEL_DIGITS = 15;
const ISO_DATE = 'yyyy-mm-dd';
const ISO_DATE_TIME = 'yyyy-mm-dd"T"hh:mm:ss';

/**
 * The formats that ECMA-376 part 1, 18.8.30, refers to by id alone. 14, 22 and the East Asian dates are displayed as
 * the viewer's system locale has it, which the file does not record, so they are read as ISO 8601.
 */
const BUILT_IN_FORMATS: Record<string, string> = {
  1: '0',
  2: '0.00',
  3: '#,##0',
  4: '#,##0.00',
  9: '0%',
  10: '0.00%',
  11: '0.00E+00',
  12: '# ?/?',
  13: '# ??/??',
  14: ISO_DATE,
  15: 'd-mmm-yy',
  16: 'd-mmm',
  17: 'mmm-yy',
  18: 'h:mm AM/PM',
  19: 'h:mm:ss AM/PM',
  20: 'h:mm',
  21: 'h:mm:ss',
  22: ISO_DATE_TIME,
  37: '#,##0 ;(#,##0)',
  38: '#,##0 ;(#,##0)',
  39: '#,##0.00;(#,##0.00)',
  40: '#,##0.00;(#,##0.00)',
  45: 'mm:ss',
  46: '[h]:mm:ss',
  47: 'mm:ss.0',
  48: '##0.0E+0',
  ...Object.fromEntries([32, 33].map((id) => [id, 'h:mm:ss'])),
  ...Object.fromEntries(
    [27, 28, 29, 30, 31, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58].map((id) => [id, ISO_DATE]),
  ),
};

/** The number format of each cell style in `styles.xml`, by style index. Undefined for General and Text. */
export function readNumberFormats(stylesXml: string): (string | undefined)[] {
  const patterns = new Map(Object.entries(BUILT_IN_FORMATS));
  const formatIds: string[] = [];
  let section = '';
  new Parser()
    .on('openTag', (name, getAttributes, decodeEntities) => {
      const tag = name.replace(/^.*:/, '');
      if (['numFmts', 'cellStyleXfs', 'cellXfs', 'dxfs'].includes(tag)) section = tag;
      const { numFmtId = '0', formatCode = '' } = getAttributes();
      if (tag === 'numFmt' && section === 'numFmts') patterns.set(numFmtId, decodeEntities(formatCode));
      if (tag === 'xf' && section === 'cellXfs') formatIds.push(numFmtId);
    })
    .parse(stylesXml);
  return formatIds.map((id) => patterns.get(id)).map((code) => (/^(general|@|)$/i.test(code ?? '') ? undefined : code));
}

/**
 * The text that a spreadsheet displays for `value`, at any column width. A number that has lost digits keeps its
 * exponent in every format, so that the cell check rejects it.
 */
export function formatNumberCell(value: number, pattern: string | undefined, epoch1904: boolean): string {
  const rounded = Number(value.toPrecision(EXCEL_DIGITS));
  if (Math.abs(rounded) >= 10 ** EXCEL_DIGITS) return rounded.toExponential().toUpperCase();
  if (pattern === undefined) return rounded.toLocaleString('en', { useGrouping: false, maximumFractionDigits: 30 });
  return format(pattern, rounded, { epoch1904, throws: false });
}
