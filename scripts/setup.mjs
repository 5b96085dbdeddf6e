import { ensureBuilt, ensurePackages } from './setup/checkout.mjs';
import { script } from './setup/system.mjs';

await script(async () => {
  await ensurePackages();
  await ensureBuilt();
});
