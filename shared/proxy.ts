export interface Upstream {
  protocol: 'http' | 'https' | 'socks5';
  host: string;
  port: number;
  username?: string;
  password?: string;
}

/** Going without a proxy is always said, never the absence of one. */
export type Route = Upstream | 'direct';
