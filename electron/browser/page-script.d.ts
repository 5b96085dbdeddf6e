declare module '*?page-script' {
  const source: string;
  export default source;
}

declare module '*?worker-script' {
  const source: string;
  export default source;
}
