declare module 'hash-wasm/dist/scrypt.umd.min.js' {
  export { scrypt } from 'hash-wasm';
}
