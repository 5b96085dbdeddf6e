import { trackIndexedDb } from './indexed-db';
import { reportPrompts } from './prompts';
import { trackRequestOrigins } from './request-origins';
import { trackResponseBodies } from './response-bodies';
import { gateSockets } from './sockets';
import { trackTimers } from './timers';

// Only what has to replace the page's own built-ins runs in the page's world.
trackTimers();
trackIndexedDb();
trackRequestOrigins();
trackResponseBodies();
gateSockets();
reportPrompts();
