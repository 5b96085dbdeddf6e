import { z } from 'zod';
import { HostConfig, HostRow, ServerCheck } from '../hosts';
import { Done, Id, method } from './method';

export const hostMethods = {
  'hosts.list': method({}, z.array(HostRow)),
  /** Replaces a host of the same name. */
  'hosts.save': method({ host: HostConfig }, HostRow),
  /** Opens and releases an empty browser on each server. */
  'hosts.check': method({ name: Id }, z.array(ServerCheck)),
  'hosts.remove': method({ name: Id }, Done),
};
