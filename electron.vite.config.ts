import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { pageScript } from './scripts/page-script-plugin.ts';

// The targets are those of Electron 41, the oldest that Belay runs on.
export default defineConfig({
  main: {
    plugins: [pageScript()],
    build: {
      target: 'node24',
      // The application log reads these maps to name source files in stack traces.
      sourcemap: 'hidden',
      // An ES module that imports node:http or electron runs all their lazy getters, which slows the start.
      rolldownOptions: {
        input: { main: 'electron/main.ts' },
        output: {
          format: 'cjs',
          entryFileNames: '[name].cjs',
          chunkFileNames: '[name]-[hash].cjs',
          sourcemapExcludeSources: true,
        },
      },
    },
  },
  preload: {
    build: {
      target: 'node24',
      externalizeDeps: false,
      // A sandboxed preload cannot be an ES module.
      rolldownOptions: {
        input: { preload: 'electron/preload.ts' },
        output: { format: 'cjs', entryFileNames: '[name].cjs' },
      },
    },
  },
  renderer: {
    root: 'renderer',
    plugins: [react()],
    build: {
      target: 'chrome146',
      minify: true,
      // Inlined assets would need `data:` in the content security policy.
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 2000,
      rolldownOptions: { input: 'renderer/index.html' },
    },
  },
});
