import { unzipSync, zipSync, type UnzipFileInfo } from 'fflate';
import readXlsxFile from 'read-excel-file/node';
import { BelayError } from '#shared/errors';
import { formatNumberCell, readNumberFormats } from './number-formats';

const MAX_UNPACKED_MEGABYTES = 100;
/** A value beyond column GZ or row 99,999. The reader would fill in every cell up to it. */
const FAR_VALUE = /<(?:\w+:)?c [^<>]{0,200}?r="((?:[A-Z]{3}|[H-Z][A-Z])\d+|[A-Z]+\d{6,})"[^<>/]{0,200}>(?!<\/)/;
/** Captures a cell's tag name, its attributes, the markup up to its value (with any formula), and the value. */
const VALUE_CELL =
  /<((?:\w+:)?c)((?:\s[^<>/]{0,200})?)(>\s*(?:<(?:\w+:)?f\b[^<>]*>[^<]*(?:<\/(?:\w+:)?f>\s*)?)?<(?:\w+:)?v>)([^<]+)/g;

export interface Sheet {
  name: string;
  grid: string[][];
}

function unpackXmlFiles(bytes: Buffer): Record<string, Uint8Array> {
  let unpackedBytes = 0;
  const filter = ({ name, originalSize }: UnzipFileInfo): boolean => {
    if (/\.(csv|json|data|pgp)$/.test(name) && !name.startsWith('xl/'))
      throw new BelayError('bad_input', 'The file is a ZIP archive, not a workbook. Unpack it, or export as CSV.');
    if (!/\.(xml|rels)$/.test(name)) return false;
    unpackedBytes += originalSize;
    if (unpackedBytes > MAX_UNPACKED_MEGABYTES * 2 ** 20)
      throw new BelayError('bad_input', `The workbook unpacks to more than ${MAX_UNPACKED_MEGABYTES} MB. Split it.`);
    return true;
  };
  return unzipSync(bytes, { filter });
}

/** Retypes number and error cells as the text that they display: the reader drops number formats and errors. */
function convertCellsToText(files: Record<string, Uint8Array>): Buffer {
  const readXml = (name: string): string => new TextDecoder().decode(files[name]);
  const patterns = files['xl/styles.xml'] ? readNumberFormats(readXml('xl/styles.xml')) : [];
  const epoch1904 = /\sdate1904=["'](1|true)/.test(readXml('xl/workbook.xml'));

  function convertCell(cell: string, tag: string, attributes: string, markup: string, value: string): string {
    const [typeAttribute = '', type = 'n'] = /\st=["'](\w+)["']/.exec(attributes) ?? [];
    if (type !== 'n' && type !== 'e') return cell;
    const pattern = patterns[Number(/\ss=["'](\d+)/.exec(attributes)?.[1] ?? 0)];
    const text =
      type === 'e' || Number.isNaN(Number(value)) ? value : formatNumberCell(Number(value), pattern, epoch1904);
    const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
    return `<${tag}${attributes.replace(typeAttribute, '')} t="str"${markup}${escaped}`;
  }

  for (const name of Object.keys(files).filter((path) => path.includes('worksheets/'))) {
    const xml = readXml(name);
    const cell = FAR_VALUE.exec(xml)?.[1];
    if (cell) throw new BelayError('bad_input', `The workbook has a value in cell ${cell}, too far out. Remove it.`);
    files[name] = Buffer.from(xml.replace(VALUE_CELL, convertCell));
  }
  return Buffer.from(zipSync(files, { level: 0 }));
}

function getCellText(cell: unknown): string {
  if (cell instanceof Date) return cell.toISOString().replace(/(T00:00:00)?\.\d+Z$/, '');
  return ['string', 'boolean', 'number'].includes(typeof cell) ? String(cell) : '';
}

export async function readWorkbook(bytes: Buffer): Promise<Sheet[]> {
  try {
    const sheets = await readXlsxFile(convertCellsToText(unpackXmlFiles(bytes)));
    return sheets.map(({ sheet, data }) => ({ name: sheet, grid: data.map((row) => row.map(getCellText)) }));
  } catch (error) {
    if (error instanceof BelayError) throw error;
    throw new BelayError('bad_input', 'The file is not a readable .xlsx workbook. Save it again as .xlsx or CSV.');
  }
}
