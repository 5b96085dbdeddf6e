import { startNodeRed } from './apps/node-red';
import { testApplication } from './harness/scenario';

testApplication(startNodeRed);
