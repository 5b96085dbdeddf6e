import { startRedmine } from './apps/redmine';
import { testApplication } from './harness/scenario';

testApplication(startRedmine);
