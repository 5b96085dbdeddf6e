import { startWordPress } from './apps/wordpress';
import { testApplication } from './harness/scenario';

testApplication(startWordPress);
