declare module 'saxen' {
  type OpenTagHandler = (
    name: string,
    getAttributes: () => Record<string, string | undefined>,
    decodeEntities: (text: string) => string,
  ) => void;

  export class Parser {
    on(event: 'openTag', handler: OpenTagHandler): this;
    parse(xml: string): void;
  }
}
