import { startPhpMyAdmin } from './apps/phpmyadmin';
import { testApplication } from './harness/scenario';

testApplication(startPhpMyAdmin);
