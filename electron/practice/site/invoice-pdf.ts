import type { Account, Invoice } from './accounts';

/** A one-page PDF. Every line of it is plain ASCII without brackets, so nothing needs escaping. */
export function invoicePdf(account: Account, invoice: Invoice): string {
  const lines = [
    `Larkspur Ads invoice ${invoice.number}`,
    `Account: ${account.username}`,
    `Period: ${invoice.month}`,
    `Amount: ${invoice.amount.toFixed(2)}`,
    'A practice document. Nothing is owed.',
  ];
  const text = `BT /F1 14 Tf 72 760 Td 24 TL ${lines.map((line) => `(${line}) '`).join(' ')} ET`;
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    '<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>',
    `<< /Length ${text.length} >>\nstream\n${text}\nendstream`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
  ];
  let body = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${body}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF\n`;
}
