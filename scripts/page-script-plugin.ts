import { build } from 'rolldown';
import type { Plugin } from 'vite';

const SCRIPT = /^(.*)\?(page|worker)-script$/;

/**
 * `import source from './entry?page-script'` gives the module and its imports as one script to run inside a web page.
 * `?worker-script` gives one for a worker thread.
 */
export function pageScript(): Plugin {
  return {
    name: 'belay:page-script',
    enforce: 'pre',
    async load(id) {
      const [, input, place] = SCRIPT.exec(id) ?? [];
      if (!input) return null;
      const { output } = await build({
        input,
        platform: place === 'page' ? 'browser' : 'node',
        write: false,
        // Function names are kept for the stack traces in the application log.
        output: { format: place === 'page' ? 'iife' : 'cjs', minify: { compress: true, mangle: false } },
      });
      return `export default ${JSON.stringify(output[0].code)};`;
    },
  };
}
