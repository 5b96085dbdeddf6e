export function parseFields(text: string): Record<string, string> {
  const pairs = text
    .split('\n')
    .filter((line) => line.trim())
    .map((line): [string, string] => {
      const [, name, value = ''] = /^\s*([^:=]+?)\s*[:=]\s*(.*)$/.exec(line) ?? [];
      if (!name) throw new Error(`Write the field "${line}" as name: value.`);
      return [name, value.trim()];
    });
  return Object.fromEntries(pairs);
}
