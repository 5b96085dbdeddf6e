import { startMinio } from './apps/minio';
import { testApplication } from './harness/scenario';

testApplication(startMinio);
