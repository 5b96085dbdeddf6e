const files = import.meta.glob<string>('./migrations/*/*.sql', { query: '?raw', import: 'default', eager: true });

/** One entry per format version: the SQL files of the folder with that number. A released folder never changes. */
export const MIGRATIONS: string[] = Object.values(
  Object.groupBy(Object.keys(files).toSorted(), (path) => `version ${path.split('/')[2]}`),
).map((paths = []) => paths.map((path) => files[path]).join('\n'));
