import ipaddr from 'ipaddr.js';
import { hostOf } from './domains';

const LOCAL_NAME = /(^|\.)(localhost|localdomain|local|internal|home\.arpa)$|^ip6-(localhost|loopback)$/;

/** The IPv4 address that an IPv6 one carries, for the ranges that are routed to it. */
function carriedAddress(address: ipaddr.IPv6): ipaddr.IPv4 | null {
  const bytes = address.toByteArray();
  const range = address.range();
  if (range === '6to4') return new ipaddr.IPv4(bytes.slice(2, 6));
  const compatible = bytes.slice(0, 12).every((byte) => byte === 0);
  return compatible || range === 'ipv4Mapped' || range === 'rfc6052' ? new ipaddr.IPv4(bytes.slice(12)) : null;
}

/** Whether a host, by its spelling alone, is this machine or not on the public internet. Nothing is resolved. */
export function isPrivateHost(host: string): boolean {
  const bare = host.replace(/^\[|\]$/g, '').replace(/%.*/, '');
  // The library throws inside to say no, which is too slow for every request.
  if (bare.includes(':') && ipaddr.IPv6.isValid(bare)) {
    const address = ipaddr.IPv6.parse(bare);
    return (carriedAddress(address) ?? address).range() !== 'unicast';
  }
  // The URL parser reads `2130706433` and `0x7f.1` as a browser does.
  const name = hostOf(`http://${bare}`);
  return /^[\d.]+$/.test(name) && ipaddr.IPv4.isValidFourPartDecimal(name)
    ? ipaddr.IPv4.parse(name).range() !== 'unicast'
    : LOCAL_NAME.test(name);
}
