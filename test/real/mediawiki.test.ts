import { startMediaWiki } from './apps/mediawiki';
import { testApplication } from './harness/scenario';

testApplication(startMediaWiki);
